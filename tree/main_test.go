package tree

import (
	"testing"

	"git-docmancer/git/gittest"
)

func TestMain(m *testing.M) { gittest.Main(m) }
