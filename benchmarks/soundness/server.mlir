// Reads jobs from standard input, and runs each in a child process, which may crash or hang.
// A job is the number of a program, a count of inputs, the bytes of each, and then the inputs.
// After a job comes the end marker, and the child's status. @program and @invoke are generated.
llvm.func @read(i32, !llvm.ptr, i64) -> i64
llvm.func @write(i32, !llvm.ptr, i64) -> i64
llvm.func @fork() -> i32
llvm.func @wait(!llvm.ptr) -> i32
llvm.func @_exit(i32)
llvm.func @setitimer(i32, !llvm.ptr, !llvm.ptr) -> i32
llvm.func @calloc(i64, i64) -> !llvm.ptr
llvm.func @memset(!llvm.ptr, i32, i64) -> !llvm.ptr
llvm.mlir.global internal constant @end_marker("<<end of a job>>")

// Stands in for malloc, so that fresh contents are the same in each run, and are not zero.
llvm.func @fresh(%size: i64) -> !llvm.ptr {
  %one = llvm.mlir.constant(1 : i64) : i64
  %pattern = llvm.mlir.constant(69 : i32) : i32
  %memory = llvm.call @calloc(%size, %one) : (i64, i64) -> !llvm.ptr
  %filled = llvm.call @memset(%memory, %pattern, %size) : (!llvm.ptr, i32, i64) -> !llvm.ptr
  llvm.return %filled : !llvm.ptr
}

llvm.func @serve() {
  %zero = llvm.mlir.constant(0 : i64) : i64
  %one = llvm.mlir.constant(1 : i64) : i64
  %four = llvm.mlir.constant(4 : i64) : i64
  %marker_size = llvm.mlir.constant(16 : i64) : i64
  %header_size = llvm.mlir.constant(24 : i64) : i64
  %stdin = llvm.mlir.constant(0 : i32) : i32
  %stdout = llvm.mlir.constant(1 : i32) : i32
  %header = llvm.alloca %four x i64 : (i64) -> !llvm.ptr
  llvm.br ^next
^next:
  %got = llvm.call @read(%stdin, %header, %header_size) : (i32, !llvm.ptr, i64) -> i64
  %more = llvm.icmp "eq" %got, %header_size : i64
  llvm.cond_br %more, ^job, ^done
^job:
  %words = llvm.load %header : !llvm.ptr -> !llvm.array<3 x i64>
  %number = llvm.extractvalue %words[0] : !llvm.array<3 x i64>
  %count = llvm.extractvalue %words[1] : !llvm.array<3 x i64>
  %size = llvm.extractvalue %words[2] : !llvm.array<3 x i64>
  %total = llvm.mul %count, %size : i64
  %inputs = llvm.call @calloc(%total, %one) : (i64, i64) -> !llvm.ptr
  %all = llvm.call @read(%stdin, %inputs, %total) : (i32, !llvm.ptr, i64) -> i64
  %pid = llvm.call @fork() : () -> i32
  %is_child = llvm.icmp "eq" %pid, %stdin : i32
  llvm.cond_br %is_child, ^child, ^parent
^child:
  %limit = llvm.mlir.addressof @time_limit : !llvm.ptr
  %null = llvm.mlir.zero : !llvm.ptr
  %cpu_time = llvm.mlir.constant(2 : i32) : i32
  %set = llvm.call @setitimer(%cpu_time, %limit, %null) : (i32, !llvm.ptr, !llvm.ptr) -> i32
  %function = llvm.call @program(%number) : (i64) -> !llvm.ptr
  llvm.br ^call(%zero : i64)
^call(%at: i64):
  %input = llvm.getelementptr %inputs[%at] : (!llvm.ptr, i64) -> !llvm.ptr, i8
  llvm.call @invoke(%function, %input, %size) : (!llvm.ptr, !llvm.ptr, i64) -> ()
  %after = llvm.add %at, %size : i64
  %again = llvm.icmp "slt" %after, %total : i64
  llvm.cond_br %again, ^call(%after : i64), ^leave
^leave:
  llvm.call @_exit(%stdin) : (i32) -> ()
  llvm.unreachable
^parent:
  %waited = llvm.call @wait(%header) : (!llvm.ptr) -> i32
  %marker = llvm.mlir.addressof @end_marker : !llvm.ptr
  %a = llvm.call @write(%stdout, %marker, %marker_size) : (i32, !llvm.ptr, i64) -> i64
  %b = llvm.call @write(%stdout, %header, %four) : (i32, !llvm.ptr, i64) -> i64
  llvm.br ^next
^done:
  llvm.return
}
