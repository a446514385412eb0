<script lang="ts">
  import type { Snippet } from 'svelte';

  const { title, onclose, children }: { title: string; onclose: () => void; children: Snippet } = $props();

  let dialog: HTMLDialogElement;

  $effect(() => dialog.showModal());

  /** The `close` event comes a frame late, when the next key may already have asked for this dialog again. */
  function cancel(event: Event): void {
    event.preventDefault();
    onclose();
  }
</script>

<dialog bind:this={dialog} aria-label={title} closedby="any" oncancel={cancel} {onclose}>
  <h2>{title}</h2>
  {@render children()}
  <button onclick={onclose}>Close <kbd>Esc</kbd></button>
</dialog>

<style>
  dialog {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 12px;
    width: 720px;
    padding: 20px 24px;
    border: 1px solid var(--line);
    border-radius: 10px;
    white-space: normal;
    color: inherit;
    background: var(--panel);
  }

  dialog::backdrop {
    background: #000a;
  }

  button {
    justify-self: end;
  }
</style>
