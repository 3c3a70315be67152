"""The command line: one module a command, which parses options, calls and prints.

Every command's module is imported at each start, so heavy imports go inside its function.
"""
