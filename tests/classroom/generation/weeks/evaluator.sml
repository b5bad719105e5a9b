datatype ('a, 'e) result = Success of 'a | Failure of 'e
datatype expr = Lit of int | Var of string | Sub of expr * expr | Quot of expr * expr
              | Bind of string * expr * expr
datatype tree = Tip | Fork of tree * int * tree
datatype command = Push of int | Pop | Swap | Minus | Copy
type date = {year : int, month : int, day : int}

fun bind (Success x, f) = f x | bind (Failure why, _) = Failure why
fun evaluate (Lit n, _) = Success n
  | evaluate (Var name, known) =
      (case List.find (fn (key, _) => key = name) known of
         SOME (_, n) => Success n
       | NONE => Failure name)
  | evaluate (Sub (l, r), known) =
      bind (evaluate (l, known), fn a => bind (evaluate (r, known), fn b => Success (a - b)))
  | evaluate (Quot (l, r), known) =
      bind (evaluate (l, known), fn a => bind (evaluate (r, known), fn b =>
        if b = 0 then Failure "zero" else Success (a div b)))
  | evaluate (Bind (name, value, body), known) =
      bind (evaluate (value, known), fn n => evaluate (body, (name, n) :: known))

fun less (names, name : string) = List.filter (fn other => other <> name) names
fun union (xs, ys) = xs @ foldl (fn (x, rest) => less (rest, x)) ys xs
fun free_names (Lit _) = []
  | free_names (Var name) = [name]
  | free_names (Sub (l, r)) = union (free_names l, free_names r)
  | free_names (Quot (l, r)) = union (free_names l, free_names r)
  | free_names (Bind (name, value, body)) = union (free_names value, less (free_names body, name))

fun keys Tip = [] | keys (Fork (l, key, r)) = keys l @ key :: keys r
fun is_search_tree Tip = true
  | is_search_tree (Fork (l, key, r)) =
      List.all (fn k => k < key) (keys l) andalso List.all (fn k => k > key) (keys r)
      andalso is_search_tree l andalso is_search_tree r
fun inserted (Tip, new) = Fork (Tip, new, Tip)
  | inserted (tree as Fork (l, key, r), new) =
      case Int.compare (new, key) of
        LESS => Fork (inserted (l, new), key, r)
      | EQUAL => tree
      | GREATER => Fork (l, key, inserted (r, new))
fun mirror Tip = Tip | mirror (Fork (l, key, r)) = Fork (mirror r, key, mirror l)
fun are_mirrors (first, second) = first = mirror second

fun step (Push n, stack) = n :: stack
  | step (Pop, _ :: rest) = rest
  | step (Copy, top :: rest) = top :: top :: rest
  | step (Swap, top :: below :: rest) = below :: top :: rest
  | step (Minus, top :: below :: rest) = below - top :: rest
  | step (_, stack) = stack
fun run (commands, start) = foldl step [start] commands

fun is_earlier (a : date, b : date) =
  #year a < #year b orelse #year a = #year b
  andalso (#month a < #month b orelse #month a = #month b andalso #day a < #day b)
