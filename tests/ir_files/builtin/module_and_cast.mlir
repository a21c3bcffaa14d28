module @outer attributes {demo.note} {
  module {
  }
  module @inner attributes {sym_visibility = "private"} {
    %a, %b = unrealized_conversion_cast to i32, f32
    %c = unrealized_conversion_cast %a, %b : i32, f32 to i64 {demo.note}
  }
}

// -----
module attributes {note} {  // error: needs a prefix
}

// -----
module {  // error: takes no arguments
^bb0(%x: i32):
}

// -----
module @m attributes {sym_visibility = "hidden"} {  // error: visibility must be one of
}

// -----
"builtin.module"() ({}) : () -> ()  // error: must have one block

// -----
module @twice {
}
module @twice {  // error: `@twice`
}

// -----
"builtin.unrealized_conversion_cast"() : () -> ()  // error: at least one result
