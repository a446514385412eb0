<script lang="ts">
  import type { Identity } from '../../main/coding/report.ts';
  import type { StoredReport } from '../../main/store/reports/history.ts';
  import { offer } from '../commands.svelte.ts';
  import { desk } from './desk.svelte.ts';

  const { report }: { report: StoredReport } = $props();

  const DATE = 'YYYY-MM-DD';
  const BOXES: readonly { item: keyof Identity; label: string; span: number; placeholder?: string }[] = [
    { item: 'familyName', label: 'Family name', span: 5 },
    { item: 'givenName', label: 'Given name', span: 4 },
    { item: 'birthDate', label: 'Born', span: 4, placeholder: DATE },
    { item: 'sex', label: 'Sex', span: 2 },
    { item: 'recordNumber', label: 'Record number', span: 5 },
    { item: 'facility', label: 'Facility', span: 7 },
    { item: 'reportNumber', label: 'Report number', span: 5 },
    { item: 'collectedOn', label: 'Collected', span: 4, placeholder: DATE },
    { item: 'reportedOn', label: 'Reported', span: 4, placeholder: DATE },
  ];

  let group: HTMLElement;

  const { identity } = $derived(desk.formOf(report));

  offer('Patient', [
    { label: "Edit the patient's details", keys: ['I'], run: () => group.querySelector('input')?.select() },
  ]);
</script>

<div bind:this={group} role="group" aria-label="Patient">
  {#each BOXES as { item, label, span, placeholder } (item)}
    {const edit = $derived((value: string): void => desk.editIdentity(report, { [item]: value }))}
    <label class="quiet" style:--span={span}>
      {label}
      {#if item === 'sex'}
        <select bind:value={() => identity.sex, edit}>
          <option value="">–</option><option>F</option><option>M</option>
        </select>
      {:else}
        <input
          {placeholder}
          autocomplete="off"
          spellcheck="false"
          maxlength="1000"
          bind:value={() => identity[item], edit}
        />
      {/if}
    </label>
  {/each}
</div>

<style>
  div {
    display: flex;
    flex-wrap: wrap;
    gap: 4px 6px;
    padding: 8px 14px 12px;
    border-bottom: 1px solid var(--line);
  }

  /* Twenty parts to a row, and more rows where that would cut a date short. */
  label {
    display: grid;
    flex: var(--span) 0 max(var(--span) * 5% - 6px, var(--span) * 25px);
    min-width: 0;
    font-size: 12px;
  }

  input,
  select {
    padding-inline: 6px;
    font-size: 13px;
    text-overflow: ellipsis;
  }
</style>
