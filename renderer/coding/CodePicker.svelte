<script lang="ts">
  import type { Proposal } from '../../main/coding/decision.ts';
  import type { Tumour } from '../../main/coding/export/record.ts';
  import Dialog from '../widgets/Dialog.svelte';
  import { percent } from '../wording.ts';
  import { nameOf, optionsOf, search, type Context, type Option } from './codes.ts';
  import { ITEM_NAMES, type Item } from './form.ts';

  interface Props {
    item: Item;
    context: Context;
    proposal: Proposal | undefined;
    onpick: (change: Partial<Tumour>) => void;
    onclose: () => void;
  }
  const { item, context, proposal, onpick, onclose }: Props = $props();

  const MOST = 60;

  let query = $state('');
  let active = $state(0);
  let list: HTMLElement;

  const options = $derived(optionsOf(context, item));
  /** Before any typing: the code as it stands, so that Enter changes nothing, then the model's choices. */
  const shortlist = $derived.by(() => {
    const choices = proposal ? [proposal, ...proposal.alternatives] : [];
    const codes = new Set([context.tumour[item], ...choices.map(({ code }) => code ?? '')]);
    return [...codes].filter(Boolean).map((code) => ({
      code,
      name: nameOf(context, item, code),
      change: { [item]: code },
      confidence: choices.find((choice) => choice.code === code)?.confidence,
    }));
  });
  const found: (Option & { confidence?: number })[] = $derived(
    query.trim()
      ? search(options, query)
      : [...shortlist, ...options.filter(({ code }) => !shortlist.some((each) => each.code === code))],
  );
  const shown = $derived(found.slice(0, MOST));

  $effect(() => list.children.item(active)?.scrollIntoView({ block: 'nearest' }));

  function pick(option: Option | undefined): void {
    if (!option) return;
    onpick(option.change);
    onclose();
  }

  function onkeydown(event: KeyboardEvent): void {
    if (event.key === 'ArrowDown') active = Math.max(0, Math.min(active + 1, shown.length - 1));
    else if (event.key === 'ArrowUp') active = Math.max(active - 1, 0);
    else if (event.key !== 'Enter') return;
    else if (!event.repeat) pick(shown.at(active));
    event.preventDefault();
    event.stopPropagation();
  }
</script>

<Dialog title={ITEM_NAMES[item]} {onclose}>
  <input
    role="combobox"
    aria-label="Number or name"
    aria-expanded="true"
    aria-controls="codes"
    aria-activedescendant="code-{active}"
    placeholder="Type a number or a name"
    autocomplete="off"
    spellcheck="false"
    bind:value={query}
    oninput={() => (active = 0)}
    {onkeydown}
  />
  <div bind:this={list} id="codes" role="listbox" aria-label="Codes" tabindex="-1">
    {#each shown as option, index (option.code)}
      <button
        id="code-{index}"
        role="option"
        aria-selected={index === active}
        tabindex="-1"
        onclick={() => pick(option)}
      >
        <strong>{option.code}</strong><span>{option.name}</span>
        {#if option.confidence !== undefined}<span class="quiet">{percent(option.confidence)}</span>{/if}
      </button>
    {/each}
  </div>
  <p class="quiet">
    {#if found.length === 0}No valid code matches.
    {:else if found.length > MOST}The first {MOST} of {found.length}. Type to narrow them.
    {:else}↑ and ↓ choose, Enter takes it.{/if}
  </p>
</Dialog>

<style>
  input {
    padding: 6px 10px;
  }

  div {
    height: 320px;
    overflow-y: auto;
  }

  button {
    display: grid;
    grid-template-columns: 64px 1fr auto;
    gap: 8px;
    width: 100%;
    border-color: transparent;
    text-align: left;
    background: none;
  }

  button[aria-selected='true'] {
    border-color: var(--accent);
    background: var(--raised);
  }
</style>
