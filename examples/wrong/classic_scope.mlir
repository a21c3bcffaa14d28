// Wrong on purpose, in the classic language: a value ends with the body that defines it.
mlfunc @last(%data: memref<8xf32>) -> f32 {
  for %i = 0 to 7 {
    %item = load %data[%i] : memref<8xf32>
  }
  return %item : f32 // error: `%item`
}
