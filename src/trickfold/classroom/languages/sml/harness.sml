(* The worker that runs an SML submission. It reads commands from one pipe and writes replies to
   another. It is compiled first, so that the submission cannot shadow any name that it uses. *)
structure Trickfold' = struct
  val commands = TextIO.openIn commands'
  val replies = TextIO.openOut replies'
  fun writeAndFlush (file, text) = (TextIO.output (file, text); TextIO.flushOut file)
  fun replaceControlChars text = String.map (fn c => if Char.isCntrl c then #" " else c) text
  fun sendReply line = (TextIO.flushOut TextIO.stdOut; writeAndFlush (replies, line ^ "\n"))
  fun readCommandLine () =
    case TextIO.inputLine commands of
      SOME line => line
    | NONE => OS.Process.terminate OS.Process.success

  fun escapeChar c =
    if c = #"\"" orelse c = #"\\" then "\\" ^ str c
    else if ord c < 32 then "\\u" ^ StringCvt.padLeft #"0" 4 (Int.fmt StringCvt.HEX (ord c))
    else str c
  fun formatString text = "\"" ^ String.translate escapeChar text ^ "\""
  fun formatReply (name, fields) =
    let fun formatField (label, text) =
          formatString label ^ ":" ^ formatString (replaceControlChars text)
    in name ^ " {" ^ String.concatWith "," (map formatField fields) ^ "}"
    end

  (* Compilers raise different exceptions, so each loaded file records its own progress by calling
     `begun`, `caught` and `done`. *)
  val okReply = formatReply ("Ok", [])
  val progress = ref okReply
  fun setProgress (name, message) = progress := formatReply (name, [("message", message)])
  fun begun () = setProgress ("Crashed", "")
  fun caught e = setProgress ("Crashed", exnMessage e)
  fun done () = progress := okReply

  val printTypes = printTypes'
  fun loadFile file =
    let val messages = TextIO.openOut (folder' ^ "messages")
    in
      setProgress ("NoCompile", "");
      use' (file, fn text => writeAndFlush (messages, text)) handle _ => ();
      TextIO.closeOut messages;
      sendReply (!progress)
    end

  (* Arguments and results are sent as encoded values, serialized as JSON. *)
  datatype encoded = Int of int | Real of real | Text of string | Node of encoded list
  exception Garbled
  fun garbled () = raise Garbled

  fun parseJson (line, start) =
    let
      val position = ref start
      fun peek () = String.sub (line, !position)
      fun next () = peek () before position := !position + 1
      fun unescape #"n" = #"\n" | unescape #"t" = #"\t" | unescape #"r" = #"\r"
        | unescape #"b" = #"\b" | unescape #"f" = #"\f"
        | unescape #"u" =
            chr (valOf (StringCvt.scanString (Int.scan StringCvt.HEX)
                                             (implode (List.tabulate (4, fn _ => next ())))))
        | unescape other = other
      fun parseString reversed =
        case next () of
          #"\"" => Text (implode (rev reversed))
        | #"\\" => parseString (unescape (next ()) :: reversed)
        | other => parseString (other :: reversed)
      fun parseDigits n =
        if Char.isDigit (peek ()) then parseDigits (10 * n + (ord (next ()) - 48)) else n
      fun isAtDelimiter () = peek () = #"," orelse peek () = #"]" orelse peek () = #"\n"
      fun parseLexeme start =
        if isAtDelimiter () then String.substring (line, start, !position - start)
        else (next (); parseLexeme start)
      fun parseNumber start =
        let val integer = (if peek () = #"-" then (next (); ~ (parseDigits 0)) else parseDigits 0)
                          handle Overflow => 0  (* only a real has this many digits *)
        in if isAtDelimiter () then Int integer
           else Real (valOf (Real.fromString (parseLexeme start)))
        end
      fun parseValue () =
        case peek () of
          #"[" => (next (); parseItems [])
        | #"\"" => (next (); parseString [])
        | _ => parseNumber (!position)
      and parseItems reversed =
        let val items = parseValue () :: reversed
        in if next () = #"," then parseItems items else Node (rev items)
        end
    in parseValue ()
    end

  val replaceTildes = String.map (fn #"~" => #"-" | c => c)
  fun serialize (Int n) = replaceTildes (Int.toString n)
    | serialize (Real x) =
        if Real.isFinite x then replaceTildes (Real.fmt (StringCvt.SCI (SOME 15)) x)
        else if Real.isNan x then "NaN" else if x > 0.0 then "Infinity" else "-Infinity"
    | serialize (Text text) = formatString text
    | serialize (Node parts) = "[" ^ String.concatWith "," (map serialize parts) ^ "]"

  fun split (Node (Int tag :: parts)) = (tag, parts) | split _ = garbled ()
  fun node (tag, parts) = Node (Int tag :: parts)

  datatype banned = Banned  (* shadows a forbidden name, so that using it is a type error *)

  exception Unknown
  fun readInt (Int n) = n | readInt _ = garbled ()
  fun readReal (Real x) = x | readReal _ = garbled ()
  fun readString (Text text) = text | readString _ = garbled ()
  fun readChar encoded = String.sub (readString encoded, 0)
  fun readList readItem encoded = map readItem (#2 (split encoded))
  val (writeInt, writeReal, writeString, writeChar) = (Int, Real, Text, Text o str)
  fun writeList writeItem items = node (0, map writeItem items)
  fun half n = n div 2
  fun double n = 2 * n
  fun readCard (suit, rank) encoded =
    (suit (node (readInt encoded mod 4, [])), rank (Int (readInt encoded div 4)))
  fun writeCard (suit, rank) (s, r) = Int (4 * readInt (rank r) + #1 (split (suit s)))

  (* A function argument stays in the grader. Each call to it is a request over the pipe. *)
  fun readFunction (write, read) function arguments =
    ( sendReply ("Call " ^ serialize (Node [function, write arguments]))
    ; read (parseJson (readCommandLine (), 0)) )

  (* A returned function is encoded as a table of its results on probe arguments: all probes at
     depth 0, then one per depth below `maxProbeDepth`. The Python encoder must do the same. *)
  val probes = ref ([] : (int * encoded list) list)
  val depth = ref 0
  val maxProbeDepth = ref 0
  fun writeFunction (codecId, read, write) function =
    let
      val allProbes = #2 (valOf (List.find (fn (id, _) => id = codecId) (!probes)))
      val currentDepth = !depth
      val chosenProbes =
        if currentDepth = 0 then allProbes
        else if currentDepth < !maxProbeDepth
        then [List.nth (allProbes, currentDepth mod length allProbes)]
        else []
      fun buildRow probe =
        (depth := currentDepth + 1; node (0, [probe, write (function (read probe))]))
    in node (0, map buildRow chosenProbes) before depth := currentDepth
    end

  (* Values of an abstract type stay in a store in the worker, and are sent as integer handles. *)
  exception NoValue
  val nextHandle = ref 0
  fun newStore () = ref []
  fun keep store value =
    ( store := (!nextHandle, value) :: !store
    ; Int (!nextHandle) before nextHandle := !nextHandle + 1 )
  fun fetch store encoded =
    case List.find (fn (key, _) => key = readInt encoded) (!store) of
      SOME (_, value) => value
    | NONE => raise NoValue
  fun runSequence handlers operations =
    let fun runOperation (tag, parts) = node (tag, [List.nth (handlers, tag) (hd parts)])
    in nextHandle := 0; map (runOperation o split) operations
    end

  (* One of the exercise's exceptions, with its encoded fields. *)
  exception WithFields of exn * encoded

  (* The exercise's exceptions that the submission does not declare. The Basis library's exceptions
     of the same names stand in for them. *)
  val basisExceptions = ref ([] : string list)
  fun formatException e =
    let
      val message = ("message", "it raised " ^ exnMessage e)
      val raisedReply = formatReply ("Raised", [("name", exnName e), ("exception", exnMessage e), message])
      fun formatExhausted limit =
        if List.exists (fn name => name = exnName e) (!basisExceptions) then raisedReply
        else formatReply ("Exhausted", [message, ("limit", limit)])
    in
      case e of
        Overflow => formatExhausted "machine"
      | Size => formatExhausted "memory"
      | _ =>
          if isStackOverflow' e
          then formatReply ("Exhausted",
                            [("message", "it recursed without end"), ("limit", "stack")])
          else raisedReply
    end

  fun makeExecutor (probedIds, read, function, write) (arguments, probeLists) =
    ( probes := ListPair.zip (probedIds, readList (readList (fn probe => probe)) probeLists)
    ; depth := 0
    ; "Returned " ^ serialize (write (function (read arguments))) )
    handle Fail "NotYetImplemented" =>
             formatReply ("Unimplemented", [("message", "it raises NotYetImplemented")])
         | Unknown =>
             formatReply ("Raised", [("name", "*"),
                                     ("message", "it raised the one that it was given")])
         | NoValue =>
             formatReply ("Wrong",
                          [("message", "an earlier call should have given a value, and did not")])
         | WithFields (e, fields) =>
             formatReply ("Raised", [("name", exnName e), ("json", serialize fields),
                                     ("exception", exnMessage e),
                                     ("message", "it raised " ^ exnMessage e)])
         | e => formatException e

  (* One executor per signature of the selected task. *)
  val selectedExecutors = ref ([] : (encoded * encoded -> string) list)
  fun select (names, executors) = (basisExceptions := names; selectedExecutors := executors)
  fun executeCase (Node [Int instance, arguments, probeLists, Int itemsRead]) =
        ( maxProbeDepth := Int.min (itemsRead div 2, 80)
        ; sendReply (List.nth (!selectedExecutors, instance) (arguments, probeLists)) )
    | executeCase _ = garbled ()

  fun serve () =
    let val command = readCommandLine ()
    in
      if String.isPrefix "run" command then loadFile (folder' ^ "submission.sml")
      else
        case parseJson (command, size "ask ") of
          Node cases => app executeCase cases
        | _ => garbled ();
      serve ()
    end

  fun main () =
    let val output = TextIO.getOutstream (TextIO.openOut (folder' ^ "printed"))
    in
      TextIO.setOutstream (TextIO.stdOut, output);
      TextIO.setOutstream (TextIO.stdErr, output);
      sendReply okReply;
      serve ()
    end
end;

val () = Trickfold'.main ();
