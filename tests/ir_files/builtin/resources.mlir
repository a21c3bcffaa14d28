"demo.op"() {a = dense_resource<weights> : tensor<2xi32>, b = dense_resource<"left out"> : tensor<2xi32>} : () -> ()

{-#
  dialect_resources: {
    builtin: {
      weights: "0x040000000100000002000000"
    }
  }
#-}

// -----
{-# resources: {} #-} // error: expected `dialect_resources` or `external_resources`
// -----
{-# dialect_resources: {builtin: {blob: "0x03000000"}} #-} // error: its alignment
// -----
{-# dialect_resources: {builtin: {blob: "text"}} #-} // error: two hex digits
// -----
{-# dialect_resources: {arith: {
  blob: "0x01000000"}} #-} // error: has no resources
