"""A local worker process. It reads batches from its input, and lives as long as that is open."""

import gc
import os
import pickle
import sys
import threading
from queue import SimpleQueue
from typing import IO, Any


def main() -> None:
    # A method may print or read, so the pipes move out of its way.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb", buffering=0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    inbox: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(requests, inbox), daemon=True).start()

    gc.disable()  # Importing makes many objects and no garbage.
    from mvsub.runner.launching.launcher import unpack  # Slow, so after listening starts.

    worker = unpack(inbox.get())
    gc.freeze()
    gc.enable()
    while True:
        failure = None
        try:
            worker.run(pickle.loads(inbox.get()))
        except (OSError, ValueError) as error:  # Such as a full disk.
            failure = error
        sys.stdout.flush()
        pickle.dump(failure, replies)


def _listen(requests: IO[bytes], inbox: "SimpleQueue[Any]") -> None:
    try:
        while True:
            inbox.put(pickle.load(requests))
    finally:
        os._exit(0)


if __name__ == "__main__":
    main()
