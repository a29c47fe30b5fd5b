def check(module):
    pass
