<script lang="ts">
  import type { CodeBook } from '../../main/coding/code-book.ts';
  import type { StoredReport } from '../../main/store/reports/history.ts';
  import DecisionBar from './DecisionBar.svelte';
  import { fieldOf, type Item } from './form.ts';
  import IdentityForm from './IdentityForm.svelte';
  import Notices from './Notices.svelte';
  import ReportText from './ReportText.svelte';
  import TumourForm from './TumourForm.svelte';

  const { report, book }: { report: StoredReport; book: CodeBook } = $props();

  let item = $state<Item>('site');
</script>

<section aria-label="Report">
  <IdentityForm {report} />
  <ReportText {report} field={fieldOf(item)} />
</section>
<aside aria-label="Codes">
  <div>
    <Notices {report} />
    <TumourForm {report} {book} bind:item />
  </div>
  <DecisionBar {report} />
</aside>

<style>
  section,
  aside {
    display: flex;
    flex-direction: column;
  }

  aside {
    border-left: 1px solid var(--line);
    background: var(--panel);
  }

  div {
    flex: 1;
    overflow-y: auto;
  }
</style>
