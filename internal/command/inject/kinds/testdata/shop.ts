interface User { name: string; email: string; isAdmin: boolean }
interface Db { query(text: string, values?: unknown[]): Promise<User[]> }
declare const console: { log(...values: unknown[]): void }

export class Store {
  private users = new Map<string, User>()
  host = ''
  path = ''

  constructor(private db: Db) {}

  move(host: string, path: string): string {
    this.host = host
    this.path = path
    return 'https://example.com/find?path=' + encodeURIComponent(path)
  }

  email(name: string): string {
    const user = this.users.get(name)
    if (!user) {
      return ''
    }
    return user.email.trim() + user.name
  }

  async save(name: string): Promise<void> {
    try {
      await this.db.query("UPDATE users SET seen = 1 WHERE name = ?", [name])
    } catch (error) {
      throw new Error(String(error))
    }
  }

  async rename(from: string, to: string): Promise<{ ok: boolean }> {
    await this.save(to)
    this.users.delete(from)
    return { ok: this.move(this.host, this.path) !== '' }
  }

  deleteUser(caller: User, name: string): void {
    if (!caller.isAdmin) {
      throw new Error('Forbidden')
    }
    this.users.delete(name + caller.name)
  }
}

export const login = (name: string, password: string): number => {
  name = name.toLowerCase()
  console.log('login of', name)
  if (password.length < 8 || password.length > 64) {
    throw new RangeError('bad password')
  }
  let sum = 0
  for (let i = 0; i < name.length; i++) {
    sum += name.charCodeAt(i)
  }
  return sum
}

export function size(value: string | number[] | undefined): number {
  if (value === undefined || typeof value === 'string') {
    throw new TypeError('value must be a list')
  }
  return value.map(n => n).length
}

export function isSafe(method: string): boolean {
  if (method === 'GET' || method === 'HEAD') {
    return true
  }
  return false
}
