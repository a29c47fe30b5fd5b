// verdict: proved
memref.global @g : memref<f32> = dense<0x7FC00000>
func.func @f(%x: i32) -> i32 { return %x : i32 }
// -----
memref.global @g : memref<f32> = dense<0xFFC00000>
func.func @f(%x: i32) -> i32 { return %x : i32 }
