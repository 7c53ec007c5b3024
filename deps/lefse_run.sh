#!/bin/sh
# Debian's lefse_run.py, for the tests. It needs the values of R's assignments, which Debian 13's rpy2 hides by default.
exec /usr/bin/python3 -c '
import runpy, rpy2.robjects
rpy2.robjects.r._invisible = False
runpy.run_path("/usr/bin/lefse_run.py", run_name="__main__")' "$@"
