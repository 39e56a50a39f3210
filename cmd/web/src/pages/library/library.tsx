import { useMutation } from "@tanstack/preact-query";
import { BookOpen, Plus, Upload } from "lucide-preact";
import { useRef, useState } from "preact/hooks";
import { Link, useSearchParams } from "wouter-preact";
import { call, post } from "../../api/client";
import { refresh, useCall, useChange } from "../../api/hooks";
import { Dialog } from "../../ui/dialog";
import { count, joined, routeOf, unmarked } from "../../ui/format";
import { Page, Split } from "../../ui/page";
import { Button, bound, Empty, Field, Loaded, Problem, Tick } from "../../ui/parts";
import { useDraft, useSettled } from "../../ui/store";
import { toast, toastError } from "../../ui/toast";
import { Preview } from "./preview";
import { Shelf } from "./shelf";

export function Library() {
  const address = useSearchParams()[0].get("address") ?? "";
  const shelves = useCall("library/list", {});
  const [typed = "", setTyped] = useDraft<string>("library");
  const text = useSettled(typed.trim());
  const [adding, setAdding] = useState(false);
  const picker = useRef<HTMLInputElement>(null);
  const upload = useUpload();
  const actions = (
    <>
      <input
        ref={picker}
        type="file"
        multiple
        hidden
        onChange={({ currentTarget: input }) => {
          upload.mutate([...(input.files ?? [])]);
          input.value = "";
        }}
      />
      <Button icon={Upload} disabled={upload.isPending} onClick={() => picker.current?.click()}>
        {upload.isPending ? "Reading…" : "Upload"}
      </Button>
      <Button icon={Plus} label="Add a folder or site" onClick={() => setAdding(true)} />
    </>
  );
  const list = (
    <>
      <input type="search" aria-label="Search the library" placeholder="Search the library…" {...bound(typed, setTyped)} />
      {upload.data?.map((error) => (
        <Problem key={error.message} error={error} />
      ))}
      {text ? (
        <Hits text={text} current={address} />
      ) : (
        <Loaded query={shelves}>
          {({ collections, uploads }) => (
            <>
              {collections.length === 0 && <p class="hint">Upload a file, or add a folder or a site.</p>}
              {collections.map((of) => (
                <Shelf key={of.name} of={of} current={address} isUploads={of.source === uploads} />
              ))}
            </>
          )}
        </Loaded>
      )}
    </>
  );
  return (
    <Page title="Library" actions={actions}>
      <Split label="Documents" kind="medium" list={list} back={address && "/library"} resetOn={address}>
        {address ? (
          <Preview address={address} uploads={shelves.data?.uploads} />
        ) : (
          <Empty icon={BookOpen} title="Choose a document">
            <p>Manuals, specifications and code are searched apart from memory, by heading, class and function.</p>
          </Empty>
        )}
      </Split>
      {adding && <Add close={() => setAdding(false)} />}
    </Page>
  );
}

/** Sends files one by one. Its result is why some were refused. */
function useUpload() {
  return useMutation({
    onSettled: refresh,
    onError: toastError,
    async mutationFn(files: File[]) {
      const refusals: Error[] = [];
      const largest = (await call("library/list", {})).max_upload;
      for (const file of files) {
        if (file.size > largest)
          refusals.push(new Error(`${file.name} is larger than ${largest >> 20} MiB; add the folder that holds it instead`));
        else await post("library/upload", file, { query: { name: file.name } }).catch((error) => refusals.push(error));
      }
      if (refusals.length < files.length) toast(`Added ${count(files.length - refusals.length, "file")}`);
      return refusals;
    },
  });
}

function Hits({ text, current }: { text: string; current: string }) {
  const query = useCall("library/search", { text }, { keep: true });
  return (
    <Loaded query={query}>
      {({ results }) =>
        results.length === 0 ? (
          <p class="hint">Nothing has those words. Try fewer, or others.</p>
        ) : (
          results.map((hit) => (
            <Link key={hit.rank} href={routeOf(hit.address)} class="row tall" aria-current={hit.address === current || undefined}>
              <span class="grow">
                <strong class="line">{hit.headings.at(-1) ?? hit.title}</strong>
                <span class="clamp">
                  {hit.snippet.map((span, at) => (span.match ? <mark key={at}>{span.text}</mark> : unmarked(span.text)))}
                </span>
                <span class="line muted small">{joined(hit.collection, hit.title, hit.page && `page ${hit.page}`)}</span>
              </span>
            </Link>
          ))
        )
      }
    </Loaded>
  );
}

function Add({ close }: { close: () => void }) {
  const [source, setSource] = useState("");
  const [onlyHere, setOnlyHere] = useState(false);
  const add = useChange("library/add", (report) => {
    toast(joined(`Added ${count(report.documents, "document")}`, report.skipped && `${report.skipped} skipped`));
    close();
  });
  const act = () => add.mutate({ source: source.trim(), scope: onlyHere ? "project" : "global" });
  return (
    <Dialog title="Add a folder or site" verb={add.isPending ? "Reading…" : "Add"} close={close} outcome={add} act={!!source.trim() && act}>
      <Field
        label="Path or URL"
        help="A folder is only read, and watched for changes. A site is fetched: up to 500 pages below that address."
      >
        {(props) => <input {...props} {...bound(source, setSource)} placeholder="docs, ~/manuals or https://…" />}
      </Field>
      <Tick checked={onlyHere} set={setOnlyHere}>
        Only for this project
      </Tick>
    </Dialog>
  );
}
