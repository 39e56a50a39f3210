import { useMutation } from "@tanstack/preact-query";
import { useState } from "preact/hooks";
import { admit, post } from "../api/client";
import { Button, bound, Field, Problem, submitting } from "../ui/parts";

/** What is shown to whoever the server does not know. */
export function Gate({ wantsPIN }: { wantsPIN: boolean }) {
  const [pin, setPIN] = useState("");
  const login = useMutation({
    mutationFn: () => post<{ token: string }>("login", JSON.stringify({ pin })),
    onSuccess: ({ token }) => admit(token),
  });
  return (
    <main class="gate">
      <img src="/icon.svg" alt="" />
      <h1>{wantsPIN ? "Enter the PIN" : "Open the link from your terminal"}</h1>
      {wantsPIN ? (
        <form class="stack" onSubmit={submitting(login.mutate)}>
          <Field label="PIN" help='"git docmancer auth reset" makes a new one.'>
            {(props) => (
              <input {...props} {...bound(pin, setPIN)} type="password" inputMode="numeric" autocomplete="current-password" required />
            )}
          </Field>
          <Problem error={login.error} />
          <Button type="submit" kind="primary" disabled={login.isPending}>
            Sign in
          </Button>
        </form>
      ) : (
        <p class="muted">
          Each run of <code>git docmancer web</code> prints a link that lets you in. What you had typed in this tab is kept.
        </p>
      )}
    </main>
  );
}
