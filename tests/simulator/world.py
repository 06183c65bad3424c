"""Virtual time, and processes that share it. Each process is an event loop that can be paused or killed."""

import asyncio
import contextvars
import heapq
from itertools import count

# What each callback takes, so that nothing happens in no time.
STEP = 0.00001


class Handle:
    __slots__ = ("_when", "args", "callback", "context", "is_input", "process")

    def __init__(self, when, process, callback, args, context, is_input):
        self._when, self.process, self.callback, self.args = when, process, callback, args
        self.context, self.is_input = context or contextvars.copy_context(), is_input

    def cancel(self):
        self.callback = self.args = None

    def cancelled(self):
        return self.callback is None

    def when(self):
        return self._when


class World:
    def __init__(self):
        self.now, self.errors, self.processes = 1000.0, [], []
        self._due, self._order = [], count()

    def schedule(self, when, handle):
        heapq.heappush(self._due, (when, next(self._order), handle))
        return handle

    def run(self, until):
        """Runs every process until the future is done, or nothing is left to run."""
        due, running = self._due, None
        try:
            while due and not until.done():
                when, _, handle = heapq.heappop(due)
                process = handle.process
                if handle.callback is None:
                    continue
                self.now = max(when, self.now + STEP)
                if process.held is not None:
                    process.held.append(handle)
                    continue
                if process is not running:
                    asyncio._set_running_loop(None)
                    asyncio._set_running_loop(running := process)
                try:
                    handle.context.run(handle.callback, *handle.args)
                except Exception as error:
                    process.call_exception_handler({"message": "a callback failed", "exception": error})
        finally:
            asyncio._set_running_loop(None)

    def end(self):
        """Unwinds every task, the dead processes' too, so that none is left to the garbage collector."""
        self.errors = []
        for process in self.processes:
            process.resume()
        while tasks := [task for process in self.processes for task in process.tasks if not task.done()]:
            for task in tasks:
                task.cancel()
            sweeper = self.processes[0]
            sweeper.call_later(0.1, (swept := sweeper.create_future()).set_result, None)
            self.run(swept)


class Process(asyncio.AbstractEventLoop):
    def __init__(self, world, name, network=None):
        self.world, self.name, self.network = world, name, network
        self.tasks, self.held, self.paused_at = {}, None, None
        world.processes.append(self)

    def pause(self):
        if self.held is None:
            self.held, self.paused_at = [], self.world.now

    def resume(self):
        """As after a real pause, the timers ring before the waiting input is read."""
        held, self.held, self.paused_at = self.held or [], None, None
        for handle in sorted(held, key=lambda each: each.is_input):
            self.world.schedule(0, handle)

    def time(self):
        return self.world.now

    def call_soon(self, callback, *args, context=None):
        return self.call_at(self.world.now, callback, *args, context=context)

    def call_later(self, delay, callback, *args, context=None):
        return self.call_at(self.world.now + delay, callback, *args, context=context)

    def call_at(self, when, callback, *args, context=None):
        # Whatever another process schedules here has come over the network.
        is_input = asyncio._get_running_loop() is not self
        return self.world.schedule(max(when, self.world.now), Handle(when, self, callback, args, context, is_input))

    def create_future(self):
        return asyncio.Future(loop=self)

    def create_task(self, coro, *, name=None, context=None, **_):
        task = asyncio.Task(coro, loop=self, name=name, context=context)
        self.tasks[task] = None
        task.add_done_callback(self.tasks.pop)
        return task

    async def create_server(self, factory, *address, **options):
        return self.network.listen(self, factory)

    async def create_connection(self, factory, *address, **options):
        return await self.network.connect(self, factory)

    def call_exception_handler(self, context):
        self.world.errors.append(f"{self.name}: {context['message']}: {context.get('exception')!r}")

    def get_debug(self):
        return False

    def is_closed(self):
        return False


class Channel:
    """One direction of a connection: what is sent arrives in order. Once anything is lost, so is all that follows."""

    def __init__(self, loop):
        self._loop, self._last, self.broken = loop, 0.0, False

    def send(self, delay, callback, *args):
        if not self.broken:
            self._last = max(self._last + 1e-6, self._loop.time() + delay)
            self._loop.call_at(self._last, callback, *args)
