"""Prints, as JSON, what loading each library adds to the dispatcher. Each is loaded in a fork."""
import json
import os
import re
import sys

import torch

before = set(torch._C._dispatch_get_all_op_names())


def describe(name):
    dump = torch._C._dispatch_dump(name)
    schema = re.search(r"^schema: (.*)$", dump, re.M).group(1)
    kernels = re.findall(r"^([A-Z]\w*)(?:\[alias\])?: ", dump, re.M)
    return [name, None if schema == "(none)" else schema, kernels]


for library in sys.argv[1:]:
    if os.fork() == 0:
        torch.ops.load_library(library)
        added = sorted(set(torch._C._dispatch_get_all_op_names()) - before)
        print(json.dumps([describe(name) for name in added]), flush=True)
        os._exit(0)
    os.wait()
