(* Poly/ML support for the harness: `use`, with compiler output passed to `emit`. *)

(* Inlining costs more than it saves in one short run. *)
val () = PolyML.Compiler.maxInlineSize := 0;

fun printTypes' () = PolyML.print_depth 20  (* prints the type of each later binding *)
fun isStackOverflow' Thread.Thread.Interrupt = true | isStackOverflow' _ = false
fun use' (file, emit) =
  let
    val input = TextIO.openIn file
    val line = ref 1
    fun nextChar () =
      case TextIO.input1 input of
        SOME #"\n" => (line := !line + 1; SOME #"\n")
      | other => other
    open PolyML.Compiler
    val options = [CPOutStream emit, CPFileName file, CPLineNo (fn () => !line)]
    fun compileAll () =
      if TextIO.endOfStream input then ()
      else (PolyML.compiler (nextChar, options) (); compileAll ())
  in
    compileAll () handle error =>
      if exnName error = "InternalError" then emit "\nException- InternalError\n" else ();
    TextIO.closeIn input
  end;
