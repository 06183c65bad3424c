"""The locks on saved files, in network folders."""

import errno
import fcntl
import os

from noughts_cli.saved import files


def test_a_seat_on_nfs_is_in_use_only_while_it_is_held(monkeypatch, tmp_path):
    def as_on_nfs(descriptor, operation, flock=fcntl.flock):
        if fcntl.fcntl(descriptor, fcntl.F_GETFL) & os.O_ACCMODE == os.O_RDONLY:
            raise OSError(errno.EBADF, "Bad file descriptor")
        flock(descriptor, operation)

    monkeypatch.setattr(fcntl, "flock", as_on_nfs)
    held = files.write(seat := tmp_path / "seat.json", b"{}")
    assert files.is_in_use(seat)
    held.close()
    assert not files.is_in_use(seat)


def test_a_seat_is_saved_and_opens_where_there_are_no_locks(monkeypatch, tmp_path):
    def refuse(descriptor, operation):
        raise OSError(errno.ENOLCK, "No locks available")

    monkeypatch.setattr(fcntl, "flock", refuse)
    files.write(seat := tmp_path / "seat.json", b"{}").close()
    assert not files.is_in_use(seat)
