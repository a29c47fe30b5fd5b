// verdict: proved
memref.global @g : memref<4xi32> = dense<1> {alignment = 4}
func.func @f(%x: i32) -> i32 { return %x : i32 }
// -----
memref.global @g : memref<4xi32> = dense<1> 
func.func @f(%x: i32) -> i32 { return %x : i32 }
