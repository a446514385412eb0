<script lang="ts">
  import type { Study } from '../../main/store/studies.ts';
  import { counted, findingName, percent, studyDetails, studyTitle } from '../wording.ts';

  const { study, current, onopen }: { study: Study; current: boolean; onopen: () => void } = $props();

  let button: HTMLButtonElement;

  const flags = $derived(study.findings.filter(({ flagged, proven }) => flagged && proven));
  const unproven = $derived(study.findings.filter(({ flagged, proven }) => flagged && !proven).length);
  const unreadable = $derived(study.instances.filter(({ status }) => status === 'refused').length);

  $effect(() => {
    if (current) button.scrollIntoView({ block: 'nearest' });
  });
</script>

<li>
  <button bind:this={button} aria-current={current} onclick={onopen}>
    <span class="title">
      <strong class="clipped">{studyTitle(study)}</strong>
      {#if study.sample}<span class="tag">Sample</span>{/if}
      {#if study.instances.length > 1}<span class="tag">{study.instances.length} images</span>{/if}
    </span>
    <span class="quiet clipped">{studyDetails(study).join(' · ') || 'No patient details'}</span>
    <span class="clipped">
      {#if flags.length > 0}
        <span class="warm">▲ {findingName(flags[0].name)} {percent(flags[0].probability)}</span>
        {#if flags.length > 1}<span class="quiet">and {flags.length - 1} more</span>{/if}
      {:else if study.status === 'waiting'}
        <span class="quiet">Waiting to be screened…</span>
      {:else if unreadable > 0}
        <span class="warm">✕ {counted(unreadable, 'file')} could not be read</span>
      {:else if study.status === 'not-screened'}
        Not screened
      {:else}
        <span class="quiet">{unproven > 0 ? counted(unproven, 'unproven flag') : 'Nothing flagged'}</span>
      {/if}
    </span>
  </button>
</li>

<style>
  button {
    display: grid;
    width: 100%;
    padding: 8px 14px 8px 11px;
    border: 0;
    border-left: 3px solid transparent;
    border-radius: 0;
    font-size: 13px;
    text-align: left;
    background: none;
  }

  button:hover:enabled {
    border-color: transparent;
    background: var(--raised);
  }

  button[aria-current='true']:enabled {
    border-color: var(--accent);
    background: var(--raised);
  }

  li {
    border-bottom: 1px solid var(--line);
  }

  .title {
    display: flex;
    align-items: center;
    gap: 8px;
    min-width: 0;
    font-size: 14px;
  }

  strong {
    font-weight: 600;
  }
</style>
