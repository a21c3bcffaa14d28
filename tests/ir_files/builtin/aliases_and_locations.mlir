!element = f32
!buffer = memref<4x!element>
!signature = (!element) -> !element
#shift = affine_map<(i) -> (i + 1)>
#both = [#shift, !buffer]
func.func @aliases(%m: !buffer) attributes {both = #both} {
  %0 = "demo.source"() : () -> !element
  %1 = "demo.step"(%0) {map = #shift} : !signature
  return
}

// -----
// An alias is also seen inside another dialect's brackets.
!element = f32
#size = 4 : i32
"demo.op"() {a = #demo.sized<#size>} : () -> !demo.box<!element>

// -----
#early = loc("a.py":1:2)
func.func @locations(%a: i32 loc("a"), %b: i32 {demo.note} loc(#late)) {
  "demo.op"() : () -> () loc(unknown)
  "demo.op"() : () -> () loc("a.py":1)
  "demo.op"() : () -> () loc("a.py":1:2 to :9)
  "demo.op"() : () -> () loc("a.py":1:2 to 3:4)
  "demo.op"() : () -> () loc("name"(#early))
  "demo.op"() {place = loc("f(x)"("c:a.py":1:2))} : () -> () loc("c:a.py":1:2)
  "demo.op"() : () -> () loc(callsite("f" at callsite(#early at unknown)))
  "demo.op"() {place = loc(fused[]), other = #early} : () -> () loc(fused<"cse">["a", #early])
  affine.for %i = 0 to 2 {
  } loc(#late)
  return loc(#late)
} loc(#early)
#late = loc("late")

// -----
"demo.op"() {a = #missing} : () -> () // error: `#missing` is not defined
// -----
"demo.op"() : () -> () loc(#missing) // error: `#missing` is not defined
// -----
#a = 1
"demo.op"() : () -> () loc(#a) // error: is not a location
// -----
!a = i1
!a = i1 // error: defined twice
