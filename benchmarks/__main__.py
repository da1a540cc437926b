"""`python -m benchmarks NAME [ARGUMENTS]` runs the module NAME as a script."""

import argparse
import runpy
import sys
from pkgutil import iter_modules

import benchmarks

names = [module.name for module in iter_modules(benchmarks.__path__) if module.name not in ("__main__", "support")]
parser = argparse.ArgumentParser(prog="python -m benchmarks")
parser.add_argument("name", choices=names)
parser.add_argument("arguments", nargs=argparse.REMAINDER)
options = parser.parse_args()
sys.argv[1:] = options.arguments
runpy.run_module(f"benchmarks.{options.name}", run_name="__main__", alter_sys=True)
