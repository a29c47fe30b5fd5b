// Reads jobs from standard input, and runs each in a child process, which may crash or hang.
// A job is the number of a program, a count of inputs, the bytes of each, the byte that fills fresh
// memory, and then the inputs. After a job comes the end marker, and the child's status.
// @dispatch and @time_limit are generated.
llvm.func @read(i32, !llvm.ptr, i64) -> i64
llvm.func @write(i32, !llvm.ptr, i64) -> i64
llvm.func @fork() -> i32
llvm.func @wait(!llvm.ptr) -> i32
llvm.func @_exit(i32)
llvm.func @setitimer(i32, !llvm.ptr, !llvm.ptr) -> i32
llvm.func @signal(i32, !llvm.ptr) -> !llvm.ptr
llvm.func @aligned_alloc(i64, i64) -> !llvm.ptr
llvm.func @memset(!llvm.ptr, i32, i64) -> !llvm.ptr
llvm.func @free(!llvm.ptr)
llvm.mlir.global internal constant @end_marker("<<end of a job>>")
llvm.mlir.global internal @filler(0 : i32) : i32
llvm.mlir.global internal @history(0 : i64) : i64

llvm.func @filled(%memory: !llvm.ptr, %size: i64) -> !llvm.ptr {
  %filler = llvm.mlir.addressof @filler : !llvm.ptr
  %byte = llvm.load %filler : !llvm.ptr -> i32
  %filled = llvm.call @memset(%memory, %byte, %size) : (!llvm.ptr, i32, i64) -> !llvm.ptr
  llvm.return %filled : !llvm.ptr
}

// Stands in for malloc, so that fresh contents are the same in each run, and are not zero.
llvm.func @fresh(%size: i64) -> !llvm.ptr {
  %alignment = llvm.mlir.constant(64 : i64) : i64
  %memory = llvm.call @aligned_alloc(%alignment, %size) : (i64, i64) -> !llvm.ptr
  %filled = llvm.call @filled(%memory, %size) : (!llvm.ptr, i64) -> !llvm.ptr
  llvm.return %filled : !llvm.ptr
}

llvm.func @fill_stack() {
  %size = llvm.mlir.constant(8192 : i64) : i64
  %memory = llvm.alloca %size x i8 : (i64) -> !llvm.ptr
  %filled = llvm.call @filled(%memory, %size) : (!llvm.ptr, i64) -> !llvm.ptr
  llvm.return
}

// Functions without a body mix all that they see into the history, and answer with 1 to 4.
llvm.func @note(%word: i64) -> i64 {
  %history = llvm.mlir.addressof @history : !llvm.ptr
  %factor = llvm.mlir.constant(6364136223846793005 : i64) : i64
  %top = llvm.mlir.constant(62 : i64) : i64
  %one = llvm.mlir.constant(1 : i64) : i64
  %old = llvm.load %history : !llvm.ptr -> i64
  %sum = llvm.add %old, %word : i64
  %product = llvm.mul %sum, %factor : i64
  %new = llvm.add %product, %one : i64
  llvm.store %new, %history : i64, !llvm.ptr
  %bits = llvm.lshr %new, %top : i64
  %answer = llvm.add %bits, %one : i64
  llvm.return %answer : i64
}

llvm.func @serve() {
  %zero = llvm.mlir.constant(0 : i64) : i64
  %four = llvm.mlir.constant(4 : i64) : i64
  %marker_size = llvm.mlir.constant(16 : i64) : i64
  %header_size = llvm.mlir.constant(32 : i64) : i64
  %stdin = llvm.mlir.constant(0 : i32) : i32
  %stdout = llvm.mlir.constant(1 : i32) : i32
  %null = llvm.mlir.zero : !llvm.ptr
  %header = llvm.alloca %four x i64 : (i64) -> !llvm.ptr
  llvm.br ^reset(%stdout : i32)
// The runner's own handlers take long to print a crash.
^reset(%signal: i32):
  %handler = llvm.call @signal(%signal, %null) : (i32, !llvm.ptr) -> !llvm.ptr
  %following = llvm.add %signal, %stdout : i32
  %last = llvm.mlir.constant(11 : i32) : i32
  %is_last = llvm.icmp "eq" %signal, %last : i32
  llvm.cond_br %is_last, ^next, ^reset(%following : i32)
^next:
  %got = llvm.call @read(%stdin, %header, %header_size) : (i32, !llvm.ptr, i64) -> i64
  %more = llvm.icmp "eq" %got, %header_size : i64
  llvm.cond_br %more, ^job, ^done
^job:
  %words = llvm.load %header : !llvm.ptr -> !llvm.array<4 x i64>
  %number = llvm.extractvalue %words[0] : !llvm.array<4 x i64>
  %count = llvm.extractvalue %words[1] : !llvm.array<4 x i64>
  %size = llvm.extractvalue %words[2] : !llvm.array<4 x i64>
  %wide_byte = llvm.extractvalue %words[3] : !llvm.array<4 x i64>
  %byte = llvm.trunc %wide_byte : i64 to i32
  %filler = llvm.mlir.addressof @filler : !llvm.ptr
  llvm.store %byte, %filler : i32, !llvm.ptr
  %total = llvm.mul %count, %size : i64
  %inputs = llvm.call @fresh(%total) : (i64) -> !llvm.ptr
  %all = llvm.call @read(%stdin, %inputs, %total) : (i32, !llvm.ptr, i64) -> i64
  %pid = llvm.call @fork() : () -> i32
  %is_child = llvm.icmp "eq" %pid, %stdin : i32
  llvm.cond_br %is_child, ^child, ^parent
^child:
  %limit = llvm.mlir.addressof @time_limit : !llvm.ptr
  %cpu_time = llvm.mlir.constant(2 : i32) : i32
  %set = llvm.call @setitimer(%cpu_time, %limit, %null) : (i32, !llvm.ptr, !llvm.ptr) -> i32
  llvm.br ^call(%zero : i64)
^call(%at: i64):
  %input = llvm.getelementptr %inputs[%at] : (!llvm.ptr, i64) -> !llvm.ptr, i8
  llvm.call @dispatch(%number, %input, %size) : (i64, !llvm.ptr, i64) -> ()
  %after = llvm.add %at, %size : i64
  %again = llvm.icmp "slt" %after, %total : i64
  llvm.cond_br %again, ^call(%after : i64), ^leave
^leave:
  llvm.call @_exit(%stdin) : (i32) -> ()
  llvm.unreachable
^parent:
  llvm.call @free(%inputs) : (!llvm.ptr) -> ()
  %waited = llvm.call @wait(%header) : (!llvm.ptr) -> i32
  %marker = llvm.mlir.addressof @end_marker : !llvm.ptr
  %a = llvm.call @write(%stdout, %marker, %marker_size) : (i32, !llvm.ptr, i64) -> i64
  %b = llvm.call @write(%stdout, %header, %four) : (i32, !llvm.ptr, i64) -> i64
  llvm.br ^next
^done:
  llvm.return
}
