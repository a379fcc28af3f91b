"""The preset dictionary of link format 1. Text found here costs a link almost nothing, which keeps QR codes coarse.

These bytes are frozen: every link ever made depends on them. They are only text to point at, never default values.
"""

WORDS = b'{"version":1,"data":{"source":{"count":10,"noise":0.25,"seed":386,"test_count":30,"kind":"sample"'
