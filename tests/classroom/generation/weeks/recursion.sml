fun digit_sum n = if n = 0 then 0 else n mod 10 + digit_sum (n div 10)
fun fibonacci n = if n < 2 then n else fibonacci (n - 1) + fibonacci (n - 2)
fun is_leap year = year mod 400 = 0 orelse (year mod 4 = 0 andalso year mod 100 <> 0)
fun month_of day =
  let fun go (left, days :: later) = if left <= days then 1 else 1 + go (left - days, later)
        | go (_, []) = 0
  in go (day, [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31])
  end
fun is_prime n =
  let fun from k = k >= n orelse (n mod k <> 0 andalso from (k + 1)) in n > 1 andalso from 2 end
fun nth (words : string list, n) = if n = 0 then hd words else nth (tl words, n - 1)
fun without_repeats [] = []
  | without_repeats (x :: rest) = x :: without_repeats (List.filter (fn y => y <> x) rest)
fun paired (x :: xs, y :: ys) = (x, y) :: paired (xs, ys) | paired _ = []
fun merged ([], ys) = ys
  | merged (xs, []) = xs
  | merged (x :: xs, y :: ys) =
      if x <= y then x :: merged (xs, y :: ys) else y :: merged (x :: xs, ys)
fun largest [] = NONE | largest (x :: rest) = SOME (foldl Int.max x rest)
fun occurrences (letter, text) = length (List.filter (fn c => c = letter) (explode text))
fun mean marks = foldr (fn (mark, sum) => mark / real (length marks) + sum) 0.0 marks
