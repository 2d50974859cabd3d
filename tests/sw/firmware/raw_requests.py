"""Talks to a server frame by frame, without the client's checks."""

from kemsoc.host.link import frames
from kemsoc.spec.messages import HEADER


def ask(port, frame):
    port.write(frame)
    decoder, replies = frames.Decoder(), []
    while not replies:
        replies = decoder.feed(port.read())
    (reply,) = replies
    return HEADER.unpack_from(reply)
