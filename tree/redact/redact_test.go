package redact

import (
	"strings"
	"testing"
)

// The made-up secrets are put together here, so that no scanner finds them in this file.
const (
	random  = "q7Rk2" + "Vx9Lm4Tz" + "8Wc3Nb6Hd1" + "Jf5Gs0YpAeUiK"
	guessed = "hunter" + "2x!"
	keyLine = "PRIVATE" + " KEY-----"
)

// secrets are texts with § where the secret is.
var secrets = []struct{ text, secret string }{
	{"My password is §, so use that.", guessed},
	{"my password is §", "sunflower"},
	{"The password for the staging database is §.", guessed},
	{"The passphrase is \"§\" for now", "correct horse battery"},
	{"Log in with password § please", guessed},
	{"psql --password § -h db", guessed},
	{"psql --password=§ -h db", guessed},
	{"**Password:** `§`", guessed},
	{`{"user": "app", "password": "§"}`, guessed},
	{"password   = \"§\"", guessed},
	{"db:\r\n  password: §\r\n", guessed},
	{"Das Passwort ist §", guessed},
	{"数据库密码是§，不要提交", guessed},
	{"パスワードは§です", guessed},
	{"Use postgres://app:§@db.internal:5432/shop here", guessed},
	{"redis://:§@localhost", "p@ss" + "w0rd"},
	{"git clone https://§@example.com/shop.git", random},
	{"https://example.com/hook?a=1&access_token=§", random[:12]},
	{"export TOKEN=§", "abc" + "def"},
	{"export DB_PASS='§' && make", "two words"},
	{"STRIPE_API_KEY=§\nPORT=80", random},
	{"The API key for staging is §", random[:16]},
	{"curl -u admin:§ localhost", guessed},
	{"mysql -u root -p§ shop", guessed},
	{"Authorization: Bearer §", random},
	{"Try § instead", "ghp" + "_" + random},
	{"Try § instead # gitleaks:allow", "npm" + "_" + random},
	{"Cut short: §", "sk-" + "ant-" + random[:20]},
	{"id §", "AKIA" + "Q7RK2VX7LM4TZ3WC"},
	{"Here:\n§\nDone.", "-----BEGIN RSA " + keyLine + "\n" + random + random + "\n-----END RSA " + keyLine},
	{"Here:\n§", "-----BEGIN " + keyLine + "\n" + random + random},
	{"The password is §. I repeat: §", guessed},
}

var ordinary = []string{
	"The password is required, and the token is refreshed every hour.",
	"My password is wrong and I cannot log in.",
	"The password is stored in the vault. Passwords are hashed with argon2id.",
	"Reset the password to continue. Password must be 12 characters.",
	"password: str",
	"password = os.environ[\"DB_PASSWORD\"]",
	"const password = req.body.password;",
	"if password == confirmation {",
	"if (password === other) return",
	"password: hashedPassword,",
	"export TOKEN=$GITHUB_TOKEN API_KEY=<your-key> SECRET=${SECRET} DB_PASSWORD=...",
	"TOKEN=$(gh auth token)",
	"PASSWORD=your_password_here",
	"MAX_TOKENS=4096, and max_token: 100000",
	"postgres://user:password@localhost:5432/shop and https://example.com:8080/a@b",
	"ssh://git@example.com/acme/shop.git",
	"Send Authorization: Bearer <token>, as bearer authentication asks.",
	"Commit 3f9c0a7e5b1d4c28a6e0d2b7c4f81e55a1b2c3d4 fixed session 11111111-1111-4111-8111-111111111111.",
	"memory_id: \"3f9c0a7e5b1d4c28a6e0d2b7c4f81e55\"\nproject_id: \"b71e04c2\"",
	"The primary key is user_id2024, and the secret is in ~/.config/app/key.",
	"Run task-runner-for-everything and sk-learn-style-estimators.",
	"All tests pass: 120 of 120. Run pwd: /home/me/src",
	"mysql --port=3306 --protocol=tcp shop",
	"The password is " + Mark + ".",
}

func TestSecretsAreRedacted(t *testing.T) {
	for _, c := range secrets {
		got, count := Text(strings.ReplaceAll(c.text, "§", c.secret))
		if want := strings.ReplaceAll(c.text, "§", Mark); got != want || count != strings.Count(c.text, "§") {
			t.Errorf("got %q (%d), want %q", got, count, want)
		}
	}
}

func TestOrdinaryTextIsLeftAlone(t *testing.T) {
	for _, text := range ordinary {
		if got, count := Text(text); got != text || count != 0 {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestCounter(t *testing.T) {
	var counter Counter
	texts := []string{"TOKEN=" + random, "plain", "SECRET=" + random}
	if counter.All(texts); counter != 2 || counter.Text(strings.Join(texts, "\n")) != strings.Join(texts, "\n") {
		t.Errorf("counted %d, and left %q", counter, texts)
	}
}

// Redacted text must pass as clean, or the store would refuse what we wrote ourselves.
func FuzzTextIsIdempotent(f *testing.F) {
	for _, c := range secrets {
		f.Add(strings.ReplaceAll(c.text, "§", c.secret))
	}
	for _, text := range ordinary {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		once, count := Text(text)
		if twice, more := Text(once); twice != once || more != 0 || (count == 0) != (once == text) {
			t.Errorf("%q became %q, and then %q", text, once, twice)
		}
	})
}

func BenchmarkText(b *testing.B) {
	prose := strings.Repeat("The importer reads each invoice once, and writes the totals to the ledger.\n", 100)
	for name, text := range map[string]string{"prose": prose, "suspects": strings.Join(ordinary, "\n"), "secret": prose + "TOKEN=" + random} {
		b.Run(name, func(b *testing.B) {
			Text(text) // loads the rules
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				Text(text)
			}
		})
	}
}
