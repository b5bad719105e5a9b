"""Static pages on which a student reads, answers in Python and is marked.

`building` makes the files. In the browser, `assets/app.js` runs the page, and asks `desk` for
whatever needs Python. That runs under Pyodide, in the Web Worker of `assets/worker.js`.
"""
