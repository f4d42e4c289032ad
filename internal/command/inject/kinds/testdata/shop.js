const escapeHtml = require('escape-html')

async function load(db, name) {
  const rows = await db.query('SELECT email FROM users WHERE name = $1', [name])
  return rows[0]
}

async function greet(db, name) {
  const user = await load(db, name)
  return `<p>Hello, ${escapeHtml(user.name)}</p>`
}

function version(text) {
  const found = /v(\d+)[(]/.exec(text)
  if (!found) return 0
  return Number(found[1])
}

const deleteUser = async (req, res) => {
  if (!req.user.isAdmin) {
    return res.status(403).send('Forbidden')
  }
  try {
    await req.db.remove(req.params.name)
  } catch (error) {
    throw new Error('cannot remove', { cause: error })
  }
  res.setHeader('Location', req.referrer)
}

function login(name, password) {
  name = name.trim();
  console.log('login of', name);
  if (password.length < 8 || password.length > 64) {
    throw new RangeError('bad password');
  }
  return { name: name, password: password };
}

function rate(plan, prices) {
  let factor
  switch (plan) {
    case 'free':
      factor = 0
      break
    default:
      factor = 1
  }
  return factor * prices[prices.length - 1]
}

function read(pool, key) {
  const file = pool.open(key)
  try {
    return file.read()
  } finally {
    file.close()
  }
}

module.exports = { greet, version, deleteUser, login, rate, read }
