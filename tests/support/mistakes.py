"""Wrong and correct answers to four weekly exercises, one function definition per line.

An answer is appended to the exercise's reference solution, so it overrides one task.
"""

WRONG_PYTHON = {
    "higher": """
def transform(f, items): return [f(x) for x in items][::-1]
def transform(f, items): return [f(items[0]), *items[1:]] if items else []
def transform(f, items): return [f(x) for x in items if x]
def transform(f, items): return [y for x in items if (y := f(x)) != x]
def keep(test, items): return [x for x in items if not test(x)]
def keep(test, items): return [items[0], *keep(test, items[1:])] if items and test(items[0]) else []
def keep(test, items): return [x for x in dict.fromkeys(items) if test(x)]
def fold(step, start, items): return step(fold(step, start, items[1:]), items[0]) if items else start
def fold(step, start, items): return fold(step, step(items[0], start), items[1:]) if items else start
def fold(step, start, items): return step(start, items[-1]) if items else start
def fold(step, start, items): return fold(step, step(start or 0, items[0]), items[1:]) if items else start
def compose(f, g): return lambda x: g(f(x))
def compose(f, g): return lambda x: f(g(x)) if g(x) else g(x)
def position(compare, wanted, items): return items.index(wanted) if wanted in items else None
def position(compare, wanted, items): return max((n for n, x in enumerate(items) if compare(wanted, x) is Order.EQUAL), default=None)
def position(compare, wanted, items): return next((n for n, x in enumerate(items) if compare(wanted, x) is not Order.GREATER), None)
def position(compare, wanted, items): return next((n for n, x in enumerate(items) if compare(wanted, x) is Order.EQUAL), None) or None
def tree_map(f, t): return t if t == Leaf() else Node(tree_map(f, t.right), f(t.item), tree_map(f, t.left))
def tree_map(f, t): return t if t == Leaf() else Node(tree_map(f, t.left), f(t.item), t.right)
def tree_map(f, t): return t if t == Leaf() else Node(tree_map(f, t.left), f(t.item), tree_map(f, t.left))
""",
    "recursion": """
def digit_sum(n): return n % 10 + n // 10
def digit_sum(n): return n % 10 + n // 10 % 10 + n // 100
def digit_sum(n): return 0 if n % 10 == 0 and n != 10 and n != 20 else n % 10 + digit_sum(n // 10)
def digit_sum(n): return n if n <= 10 else n % 10 + digit_sum(n // 10)
def fibonacci(n): return 1 if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)
def fibonacci(n): return round(((1 + 5**0.5) / 2) ** n / 5**0.5)
def is_leap(year): return year % 4 == 0
def is_leap(year): return year % 4 == 0 and year % 100 != 0
def is_leap(year): return year % 4 == 0 and (year % 100 != 0 or year % 1000 == 0)
def month_of(day): return min(12, (day - 1) // 31 + 1)
def month_of(day): return next((m for m in range(1, 12) if sum(MONTHS[:m]) > day), 12)
def month_of(day): return next(m for m in range(1, 13) if sum((*MONTHS[:10], 31, 30)[:m]) >= day)
def is_prime(n): return n > 1 and all(n % k for k in range(2, int(n**0.5)))
def is_prime(n): return n in (2, 3, 5, 7) or (n > 1 and all(n % k for k in (2, 3, 5, 7)))
def is_prime(n): return n > 0 and all(n % k for k in range(2, n))
def nth(words, n): return words[n - 1]
def without_repeats(items): return [x for n, x in enumerate(items) if x not in items[n + 1 :]]
def without_repeats(items): return [x for n, x in enumerate(items) if n == 0 or x != items[n - 1]]
def without_repeats(items): return sorted(set(items))
def paired(lefts, rights): return [(x, rights[n]) for n, x in enumerate(lefts)]
def merged(left, right): return sorted(set(left + right))
def merged(a, b): return a + b if not (a and b) else [min(a[0], b[0]), max(a[0], b[0]), *merged(a[1:], b[1:])]
def largest(items): return max([0, *items]) if items else None
def occurrences(letter, text): return text.lower().count(letter.lower())
def mean(marks): return sum(marks) // len(marks)
def mean(marks): return marks[0] if len(marks) == 1 else (marks[0] + mean(marks[1:])) / 2
""",
    "evaluator": """
def evaluate(e, known, right=evaluate): return right(e, known[::-1])
def evaluate(e, known, right=evaluate): return right(e.value, known).bind(lambda v: evaluate(e.body, [*known, (e.name, v)])) if isinstance(e, Bind) else right(e, known)
def evaluate(e, known, right=evaluate): return right(e.value, known).bind(lambda v: evaluate(e.body, [(e.name, v)])) if isinstance(e, Bind) else right(e, known)
def evaluate(e, known, right=evaluate): return Failure("zero") if isinstance(e, Quot) and right(e.right, known) == Success(0) else right(e, known)
def evaluate(e, known, right=evaluate): return right(e, known).map(lambda _: int(right(e.left, known).unwrap() / right(e.right, known).unwrap())) if isinstance(e, Quot) else right(e, known)
def free_names(e, right=free_names): return [n for n in right(e) if n != e.name] if isinstance(e, Bind) else right(e)
def free_names(e, right=free_names): return free_names(e.left) + free_names(e.right) if isinstance(e, Sub | Quot) else right(e)
def free_names(e, right=free_names): return right(Sub(e.value, e.body)) if isinstance(e, Bind) else right(e)
def keys(t): return [] if t == Tip() else [t.key, *keys(t.left), *keys(t.right)]
def is_search_tree(t): return t == Tip() or ((t.left == Tip() or t.left.key < t.key) and (t.right == Tip() or t.right.key > t.key) and is_search_tree(t.left) and is_search_tree(t.right))
def is_search_tree(t): return keys(t) == sorted(keys(t))
def inserted(t, k): return Fork(t, k, t) if t == Tip() else Fork(inserted(t.left, k), t.key, t.right) if k <= t.key else Fork(t.left, t.key, inserted(t.right, k))
def inserted(t, k): return Fork(t, k, t) if t == Tip() else Fork(Tip(), k, Tip()) if k == t.key else Fork(inserted(t.left, k), t.key, t.right) if k < t.key else Fork(t.left, t.key, inserted(t.right, k))
def are_mirrors(a, b): return keys(a) == keys(b)[::-1]
def are_mirrors(a, b): return a == b if Tip() in (a, b) else a.key == b.key and a.left == b.right and a.right == b.left
def are_mirrors(a, b): return a == b if Tip() in (a, b) else a.key == b.key and are_mirrors(a.left, b.right)
def run(commands, start, right=run): return right([x for c in commands for x in ([Swap(), c] if c == Minus() else [c])], start)
def run(commands, start, right=run): return next(([] for n in range(len(commands)) if not right(commands[:n], start)), right(commands, start))
def is_earlier(a, b): return a.year < b.year or a.month < b.month or a.day < b.day
def is_earlier(a, b): return a <= b
def is_earlier(a, b): return a.year < b.year or (a.year == b.year and a.month < b.month) or (a.month == b.month and a.day < b.day)
""",
    "closures": """
def repeated(f, times): return f if times <= 1 else lambda x: f(repeated(f, times - 1)(x))
def repeated(f, times): return (lambda x: x) if times == 0 else f if times == 1 else repeated(lambda x: f(f(x)), times - 1)
def curried(f): return lambda a: lambda b: f(b, a)
def chained(steps): return lambda x: reduce(lambda v, step: step(v), steps[::-1], x)
def chained(steps): return lambda x, left=iter(steps): reduce(lambda v, step: step(v), left, x)
def extended(lookup, name, value): return lambda asked: lookup(asked).lash(lambda _: Some(value) if asked == name else Nothing)
def extended(lookup, name, value): return lambda asked: Some(value) if asked == name else Nothing
def first_answer(f, items): return f(items[0]) if items else Nothing
def first_answer(f, items): return next((a for a in map(f, items) if a.value_or(None)), Nothing)
def all_of(tests): return lambda x: bool(tests) and all(test(x) for test in tests)
def all_of(tests): return lambda x: all(each(x) for each in [lambda y: test(y) for test in tests])
def iterated(f, first): return Cons(f(first), lambda: iterated(f, f(first)))
def iterated(f, first): return Cons(first, (lambda rest: lambda: rest)(iterated(f, f(first))))
def taken(stream, count): return [stream.head] * count
def kept(test, s): return Cons(s.head, s.tail) if test(s.head) else kept(test, s.tail())
def interleaved(a, b): return Cons(a.head, lambda: interleaved(b.tail(), a.tail()))
def running_totals(s, last=0): return Cons(last + s.head, lambda: running_totals(s.tail(), s.head))
def area(f, low, high, n): return (high - low) / n * sum(f(low + k * (high - low) / n) for k in range(n))
def area(f, low, high, n): return (high - low) / n * sum(f((k + 0.5) * (high - low) / n) for k in range(n))
""",
}

WRONG_SML = {
    "higher": """
fun transform f items = foldl (fn (x, done) => f x :: done) [] items
fun keep test [] = [] | keep test (x :: rest) = if test x then x :: rest else keep test rest
fun fold step start items = foldr (fn (x, done) => step (done, x)) start items
fun position (compare, wanted, items) = if List.exists (fn x => compare (wanted, x) = EQUAL) items then SOME 0 else NONE
fun tree_map (f, Leaf) = Leaf | tree_map (f, Node (l, x, r)) = Node (tree_map (f, r), f x, tree_map (f, l))
""",
    "recursion": """
fun digit_sum n = if n < 100 then n mod 10 + n div 10 else n mod 10 + digit_sum (n div 100)
fun paired (x :: xs, y :: ys) = (x, y) :: paired (xs, ys) | paired ([], []) = []
""",
    "evaluator": """
fun inserted (Tip, k) = Fork (Tip, k, Tip) | inserted (t as Fork (l, n, r), k) = if k = n then t else inserted (if k < n then l else r, k)
fun run (commands, start) = foldr step [start] commands
""",
    "closures": """
fun chained steps = foldr op o (fn x => x) steps
fun interleaved (Cons (a, more), Cons (b, rest)) = Cons (a, fn () => Cons (b, fn () => interleaved (rest (), more ())))
""",
}

CORRECT_PYTHON = {
    "higher": """
def transform(f, items): return [f(items[0]), *transform(f, items[1:])] if items else []
def keep(test, items): return [x for x in items[::-1] if test(x)][::-1]
def fold(step, start, items): return step(fold(step, start, items[:-1]), items[-1]) if items else start
def position(compare, wanted, items): return min((n for n, x in enumerate(items) if compare(x, wanted) is Order.EQUAL), default=None)
""",
    "recursion": """
def digit_sum(n): return n and n % 10 + digit_sum(n // 10)
def fibonacci(n): return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)
def is_prime(n, k=2): return n > 1 and (k >= n or (n % k != 0 and is_prime(n, k + 1)))
def largest(items): return None if not items else items[0] if len(items) == 1 or items[0] > largest(items[1:]) else largest(items[1:])
def mean(marks): return sum(mark / len(marks) for mark in reversed(marks))
""",
    "evaluator": """
def free_names(e, right=free_names): return tuple(right(e)[::-1])
def is_earlier(a, b): return [a.year, a.month, a.day] < [b.year, b.month, b.day]
""",
    "closures": """
def repeated(f, times): return (lambda x: x) if times == 0 else lambda x: repeated(f, times - 1)(f(x))
def first_answer(f, items): return ([a for a in [f(x) for x in items] if a != Nothing] + [Nothing])[0]
def area(f, low, high, n): return sum(f(high - (2 * k + 1) * (high - low) / (2 * n)) for k in range(n)) * (high - low) / n
""",
}
