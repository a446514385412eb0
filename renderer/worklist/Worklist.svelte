<script lang="ts">
  import { offer } from '../commands.svelte.ts';
  import { counted } from '../wording.ts';
  import ImportReport from './ImportReport.svelte';
  import StudyRow from './StudyRow.svelte';
  import { PAGE_SIZE, worklist } from './worklist.svelte.ts';

  const total = $derived(worklist.status?.studies ?? 0);
  const waiting = $derived(worklist.status?.waiting ?? 0);

  offer('Studies', [
    { label: 'Next study', keys: ['N', 'ArrowDown'], run: () => worklist.step(1) },
    { label: 'Previous study', keys: ['P', 'ArrowUp'], run: () => worklist.step(-1) },
  ]);
</script>

<nav aria-label="Worklist">
  <header>
    <h2>{counted(total, 'study', 'studies')}</h2>
    <span class="quiet">{waiting > 0 ? `${waiting} waiting` : 'Newest first'}</span>
  </header>
  <ul aria-label="Studies">
    {#each worklist.studies as study (study.id)}
      <StudyRow {study} current={study.id === worklist.open?.id} onopen={() => worklist.show(study.id)} />
    {/each}
  </ul>
  {#if total > PAGE_SIZE}
    <footer>
      <button disabled={!worklist.canTurn(-1)} onclick={() => worklist.turn(-1)}>Newer</button>
      <span class="quiet">{worklist.offset + 1}–{Math.min(worklist.offset + PAGE_SIZE, total)}</span>
      <button disabled={!worklist.canTurn(1)} onclick={() => worklist.turn(1)}>Older</button>
    </footer>
  {/if}
  <ImportReport />
</nav>

<style>
  nav {
    display: flex;
    flex-direction: column;
    min-height: 0;
    border-right: 1px solid var(--line);
    background: var(--panel);
  }

  header,
  footer {
    display: flex;
    align-items: center;
    justify-content: space-between;
    padding: 10px 14px;
  }

  ul {
    flex: 1;
    overflow-y: auto;
    border-top: 1px solid var(--line);
  }
</style>
