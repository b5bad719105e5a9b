"""Edge-case notebooks, as lists of cells. Each one defines `total` correctly."""

CORRECT_CELL = "def total(ns):\n    return sum(ns)"
WRONG_CELL = "def total(ns):\n    return 0"

EDGE_CASE_NOTEBOOKS = [
    [CORRECT_CELL, "%%html\n  <p>\n    hello"],
    [CORRECT_CELL, f"%%script false\n{WRONG_CELL}"],
    [CORRECT_CELL, f"\n\n%%writefile old.py\n{WRONG_CELL}"],
    [CORRECT_CELL, f"%%timeit\n{WRONG_CELL}"],
    [WRONG_CELL, f"%%time\n{CORRECT_CELL}"],
    [WRONG_CELL, "%%capture\n%%time\n  def total(ns): return sum(ns)"],
    [" def total(ns):\n    return sum(ns)"],
    ["    def total(ns):\n        return sum(ns)"],
    ["def total(ns):\n    display(ns)\n    return sum(ns)"],
    [
        "from IPython.display import display, HTML\ndef total(ns):\n  display(HTML('a'))\n  return sum(ns)"
    ],
    ["%time zero = 0", "def total(ns): return sum(ns, zero)"],
    ["zero = %time 1 - 1", "def total(ns): return sum(ns, zero)"],
    ["def total(ns):\n    %time sum(ns)\n    !echo it's (\n    return sum(ns)"],
    [f"files = !ls\nsum?\n?sum\n%pip install \\\n  toolz -q\n{CORRECT_CELL}"],
    ["def total(ns):\n    return (sum(ns) + 7\n%7 + 0\n!= None) and sum(ns)"],
    [">>> def total(ns):\n...     return sum(ns)"],
    ['x = """', CORRECT_CELL, 'y = """'],
    ["@undefined", CORRECT_CELL],
    [CORRECT_CELL, f"{WRONG_CELL}\nprint("],
    [CORRECT_CELL, "def total(ns:\n    return 0"],
    ["pip install toolz", "ls", CORRECT_CELL, "await other()"],
    [f"{CORRECT_CELL}\n\ndef spare(:"],
    [
        "from IPython.display import display, Math\ndisplay(Math('x'))",
        "def total(ns): return Math and sum(ns)",
    ],
    [f"    # my answer\n{CORRECT_CELL}"],
    ["# my answer\n>>> def total(ns):\n...     return sum(ns)"],
    ['if __name__ == "__main__":\n    ZERO = 0', "def total(ns): return sum(ns, ZERO)"],
]
