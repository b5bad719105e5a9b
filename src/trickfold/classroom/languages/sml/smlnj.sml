(* SML/NJ support for the harness: `use`, with compiler output passed to `emit`. *)
val () = Control.Print.signatures := 0
val () = Control.polyEqWarn := false

fun printTypes' () = ()  (* SML/NJ always prints the type of each binding *)
fun isStackOverflow' (_ : exn) = false  (* SML/NJ allocates its stack on the heap *)
fun use' (file, emit) = (Control.Print.out := {say = emit, flush = fn () => ()}; ignore (use file));
