datatype 'a cons = Cons of 'a * (unit -> 'a cons)

fun repeated (f, times) = if times = 0 then (fn x => x) else f o repeated (f, times - 1)
fun curried f a b = f (a, b)
fun chained steps = foldl op o (fn x => x) steps
fun extended (lookup, name : string, value) asked = if asked = name then SOME value else lookup asked
fun first_answer f [] = NONE
  | first_answer f (x :: rest) = case f x of NONE => first_answer f rest | answer => answer
fun all_of tests x = List.all (fn test => test x) tests
fun iterated (f, first) = Cons (first, fn () => iterated (f, f first))
fun taken (Cons (head, tail), count) = if count = 0 then [] else head :: taken (tail (), count - 1)
fun kept (test, Cons (head, tail)) =
  if test head then Cons (head, fn () => kept (test, tail ())) else kept (test, tail ())
fun interleaved (Cons (head, tail), second) = Cons (head, fn () => interleaved (second, tail ()))
fun running_totals stream =
  let fun from (total, Cons (head, tail)) = Cons (total + head, fn () => from (total + head, tail ()))
  in from (0, stream)
  end
fun area (f, low, high, strips) =
  let
    val width = (high - low) / real strips
    fun from (middle, 0) = 0.0
      | from (middle, left) = f middle * width + from (middle + width, left - 1)
  in from (low + width / 2.0, strips)
  end
