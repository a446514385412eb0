<script lang="ts">
  import { offer } from '../commands.svelte.ts';
  import ListPane from '../widgets/ListPane.svelte';
  import { counted } from '../wording.ts';
  import { studyImports } from './study-imports.ts';
  import StudyRow from './StudyRow.svelte';
  import { worklist } from './worklist.svelte.ts';

  const total = $derived(worklist.status?.studies ?? 0);
  const waiting = $derived(worklist.status?.waiting ?? 0);

  offer('Studies', [
    { label: 'Next study', keys: ['N', 'ArrowDown'], run: () => worklist.step(1) },
    { label: 'Previous study', keys: ['P', 'ArrowUp'], run: () => worklist.step(-1) },
  ]);
</script>

<ListPane
  label="Worklist"
  of="Studies"
  pages={worklist}
  {total}
  turns={['Newer', 'Older']}
  imports={studyImports}
>
  {#snippet header()}
    <h2>{counted(total, 'study', 'studies')}</h2>
    <span class="quiet">{waiting > 0 ? `${waiting} waiting` : 'Newest first'}</span>
  {/snippet}
  {#each worklist.studies as study (study.id)}
    <StudyRow {study} current={study.id === worklist.open?.id} onopen={() => worklist.show(study.id)} />
  {/each}
</ListPane>
