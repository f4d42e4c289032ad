package shop

import (
	"database/sql"
	"errors"
	"fmt"
	"html"
	"io"
	"log"
	"net/http"
	"os"
	"strings"
	"sync"
)

type User struct {
	Name, Email string
	Admin       bool
}

type Store struct {
	mu    sync.Mutex
	users map[string]*User
	db    *sql.DB
}

func (s *Store) Put(u *User) {
	s.mu.Lock()
	defer s.mu.Unlock()

	s.users[u.Name] = u
}

func (s *Store) Email(name string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	u := s.users[name]
	// The user may be gone.
	if u == nil {
		return ""
	}
	return u.Email
}

func Load(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("cannot load: %w", err)
	}
	defer f.Close() // or it leaks

	return io.ReadAll(f)
}

func (s *Store) Find(id int, name string) *sql.Row {
	query := `SELECT email FROM users WHERE id = $1 AND name = $2`
	return s.db.QueryRow(query, id, name)
}

func (s *Store) DeleteUser(w http.ResponseWriter, caller *User, name string) {
	if !caller.Admin {
		http.Error(w, "forbidden", http.StatusForbidden)
		return
	}
	fmt.Fprint(w, "<p>Removed "+html.EscapeString(name)+"</p>", caller.Name)
}

func Login(name, password string) error {
	name = strings.TrimSpace(name)
	log.Printf("login of %s\n", name)
	if len(password) < 8 || len(password) > 64 {
		return errors.New("bad password")
	}
	return nil
}

func Admins(names []string) (n int) {
	for i := 0; i < len(names); i++ {
		if strings.HasPrefix(names[i], "admin-") {
			n++
		}
	}
	return n
}

func Copy(to, from *User) {
	to.Name = from.Name
	to.Email = from.Email
}
