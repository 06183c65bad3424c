import pytest

from noughts.game.notation import Unreadable
from noughts_cli.address import Address, read_invitation


@pytest.mark.parametrize(
    ("text", "socket", "option"),
    [
        ("127.0.0.1:8765", "ws://127.0.0.1:8765/ws", ""),
        (" Pi.local ", "ws://pi.local:8765/ws", " --server pi.local:8765"),
        ("http://example.org/", "ws://example.org/ws", " --server example.org:80"),
        ("HTTPS://example.org", "wss://example.org/ws", " --server https://example.org"),
        ("wss://example.org:8443/ws", "wss://example.org:8443/ws", " --server https://example.org:8443"),
        ("ws://[::1]:9/ws", "ws://[::1]:9/ws", " --server [::1]:9"),
        ("https://h/%7Eann/noughts/", "wss://h/~ann/noughts/ws", " --server https://h/~ann/noughts"),
        ("https://h/t/noughts", "wss://h/t/noughts/ws", " --server https://h/t/noughts"),
        ("https://h/r/arcade/t/k7qf2m/", "wss://h/r/arcade/ws", " --server https://h/r/arcade"),
    ],
)
def test_server_addresses(text, socket, option):
    address = Address.read(text)
    assert (address.socket, address.option, Address.read(str(address))) == (socket, option, address)


@pytest.mark.parametrize("text", ["", "ftp://host", "host:port", "host:99999", "a b", "[::1", "a..b", "h/$(x)"])
def test_what_is_not_an_address_is_refused(text):
    with pytest.raises(Unreadable):
        Address.read(text)


@pytest.mark.parametrize("text", ["https://example.org/r/k7qf2m", "<https://example.org/r/K7QF2M/?from=chat>"])
def test_a_link_names_its_room_and_its_server(text):
    assert read_invitation(text, "elsewhere") == ("K7QF2M", Address("example.org", 443, True))


@pytest.mark.parametrize("path", ["/~ann/noughts", "/t/noughts", "/t/arcade", "/t/match", "/t"])
def test_the_invitations_of_a_site_under_any_path_lead_back_to_it(path):
    site = Address.read(f"https://example.org{path}")
    assert site.path == path
    for text in (site.link("K7QF2M"), f"noughts join K7QF2M{site.option}"):
        assert read_invitation(text, None) == ("K7QF2M", site)


def test_a_code_may_be_typed_in_groups():
    assert read_invitation("k7q-f2m ", None) == ("K7QF2M", Address())


def test_a_pasted_command_keeps_its_server():
    assert read_invitation("Run: noughts join K7QF2M --server pi:9.", None) == ("K7QF2M", Address("pi", 9))
    assert read_invitation("Room K7QF2M", "pi:9") == ("K7QF2M", Address("pi", 9))


@pytest.mark.parametrize(
    ("text", "cause"),
    [("see you there", "names no room"), ("http://h/r/K7QF2", "names no room"), ("ftp://h/r/K7QF2M.", "not a server")],
)
def test_an_invitation_that_leads_nowhere_names_the_cause(text, cause):
    with pytest.raises(Unreadable, match=cause):
        read_invitation(text, None)


@pytest.mark.parametrize("text", ["sEcrEt0sEcrEt0sEcrEt0sEc", "key=sEcrEt0", "http://h/r/K7#key=sEcrEt0"])
def test_what_may_be_a_key_is_never_echoed(text):
    with pytest.raises(Unreadable, match="names no room") as error:
        read_invitation(text, None)
    assert "sEcrEt" not in str(error.value)
