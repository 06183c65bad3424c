"""A site with an admin, behind a proxy that says where each peer is from."""

from itertools import count

TOKEN = "correct horse battery staple"
PUBLIC = ("--admin-token", TOKEN, "--trusted-proxy", "127.0.0.1")
_numbers = count(1)


def new_address():
    return "10.77.{}.{}".format(*divmod(next(_numbers), 256))


class Admin:
    def __init__(self, peer):
        self.peer = peer

    @classmethod
    async def on(cls, lab, server):
        return cls(await lab.peer(server))

    async def do(self, command, **fields):
        return await self.peer.do(f"admin_{command}", admin_token=TOKEN, **fields)

    async def refusal(self, command, **fields):
        return await self.peer.refusal(f"admin_{command}", admin_token=TOKEN, **fields)

    async def reports(self, room):
        reports = (await self.do("reports"))["reports"]
        return [(each["seat"], each["name"], each["count"]) for each in reports if each["room"] == room]

    async def erase(self, name, cursor=0, **fields):
        pages = [await self.do("erase", name=name, cursor=cursor, **fields)]
        while pages[-1]["cursor"]:
            pages.append(await self.do("erase", name=name, cursor=pages[-1]["cursor"], **fields))
        return {(each["kind"], each["code"]) for page in pages for each in page["found"]}
