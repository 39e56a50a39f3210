package agent

import (
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/ncruces/go-sqlite3"
)

// A Database is an agent's SQLite file, opened for reading.
type Database struct{ conn *sqlite3.Conn }

// WithDatabase hands use the database at path. It creates no file beside it.
func WithDatabase(path string, use func(Database) error) error {
	file, err := openRegular(path, 0)
	if err != nil {
		return err
	}
	_ = file.Close()
	query := "mode=ro"
	if _, err := os.Stat(path + "-wal"); err != nil { // nobody has it open, and a reader would leave a log behind
		query = "immutable=1"
	}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: query}
	conn, err := sqlite3.OpenFlags(address.String(), sqlite3.OPEN_READONLY|sqlite3.OPEN_URI)
	if err != nil {
		return err
	}
	defer conn.Close()
	if err := conn.BusyTimeout(time.Second); err != nil {
		return err
	}
	return use(Database{conn})
}

// Rows runs a query, and calls visit with each row's values by column name.
func (d Database) Rows(query string, visit func(row map[string]string), args ...string) error {
	statement, _, err := d.conn.Prepare(query)
	if err != nil {
		return err
	}
	for i, arg := range args {
		err = errors.Join(err, statement.BindText(i+1, arg))
	}
	for err == nil && statement.Step() {
		row := map[string]string{}
		for i := range statement.ColumnCount() {
			row[statement.ColumnName(i)] = statement.ColumnText(i)
		}
		visit(row)
	}
	if err == nil {
		err = statement.Err()
	}
	_ = statement.Close() // it repeats that error
	return err
}
