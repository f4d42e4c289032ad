import asyncio
import logging
import threading
from html import escape

logger = logging.getLogger(__name__)


def login_required(view):
    return view


class Store:
    def __init__(self, db, name, owner):
        self.db = db
        self.name = name
        self.owner = owner
        self.users = {}
        self._lock = threading.Lock()

    def put(self, user):
        with self._lock:
            self.users[user.name] = user

    def email(self, name):
        with self._lock:
            user = self.users.get(name)
            # The user may be gone.
            if user is None:
                return ""
            return user.email

    def clear(self):
        self._lock.acquire()
        try:
            self.db.clear()
        finally:
            self._lock.release()

    def find(self, team, name):
        return self.db.execute("SELECT email FROM users WHERE team = ? AND name = ?", (team, name))

    async def fetch(self, name):
        await asyncio.sleep(1)
        return self.users[name]

    async def greet(self, name):
        user = await self.fetch(name)
        return f"<p>Hello, {escape(user.name)}</p>"


def load(path):
    with open(path) as f:
        return f.read()


def login(name, password):
    name = name.strip()
    logger.info("login of %s", name)
    if len(password) < 8:
        raise ValueError("the password is too short")
    return name, password


def save(db, rows):
    try:
        for i in range(len(rows)):
            db.add(rows[i])
    except Exception as error:
        db.rollback()
        raise RuntimeError("cannot save") from error


def is_long(text):
    if text is not None and text.count(" ") > 9:
        return True
    return False


@login_required
def profile(request):
    return request.user


@login_required
def settings(request):
    return request.settings
