import os
import signal
from tempfile import TemporaryDirectory

from hypothesis import HealthCheck, settings

# Hundreds of tests start the command, which would compile itself every time.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

# The workers of one run share a cache of cases, which is not the user's.
if "PYTEST_XDIST_WORKER" not in os.environ:
    _cache = TemporaryDirectory(prefix="trickfold-cache-")
    os.environ["XDG_CACHE_HOME"] = _cache.name

# A run under nohup, or in the background, ignores these signals. The commands that it starts would
# ignore them too, and a test that sends one would wait for ever. So they get a handler that
# does nothing: this run still ignores them, and the commands, which inherit no handler, do not.
for ending in signal.Signals:
    if ending.name in ("SIGINT", "SIGHUP") and signal.getsignal(ending) == signal.SIG_IGN:
        signal.signal(ending, lambda number, frame: None)

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=50,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")
