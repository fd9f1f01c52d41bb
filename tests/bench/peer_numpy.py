"""The crawl by NumPy index arrays and the nearest pixel. peer_numpy.c drives it through pipes."""

import struct
import sys
import time

import numpy as np

requests, replies = sys.stdin.buffer, sys.stdout.buffer
*sizes, horizon, distance = struct.unpack("7d", requests.read(56))
width, height, page_width, page_height, first = map(int, sizes)

# Widened beforehand, with a black column for the pixels beside the page.
page = np.zeros((page_height, page_width + 1), np.uint32)
grey = np.frombuffer(requests.read(page_width * page_height), np.uint8)
page[:, :-1] = grey.reshape(page_height, page_width) * np.uint32(0x010101)

z = (height - horizon * height) / (np.arange(first, height) + 0.5 - horizon * height)
columns = np.floor((np.arange(width) + 0.5 - width / 2) * z[:, None] + page_width / 2).astype(int)
columns[(columns < 0) | (columns >= page_width)] = page_width
behind = distance * height * (z - 1)

frame = np.zeros((height, width), np.uint32)
spent = 0
while request := requests.read(8):
    start = time.thread_time_ns()
    rows = (struct.unpack("d", request)[0] - behind).astype(int)
    frame[first:] = page[rows[:, None], columns]
    spent += time.thread_time_ns() - start
    replies.write(struct.pack("q", spent) + frame.tobytes())
    replies.flush()
