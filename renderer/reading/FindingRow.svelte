<script lang="ts">
  import type { ScoredFinding } from '../../main/screening/findings.ts';
  import { findingName, percent } from '../wording.ts';

  const { finding, image }: { finding: ScoredFinding; image?: number } = $props();

  /** A square-root scale, since most operating points lie below 30%. */
  const along = (probability: number): string => `${100 * Math.sqrt(probability)}%`;
</script>

<li class={{ flagged: finding.flagged, proven: finding.proven }}>
  <p>
    <span class="name">{finding.flagged ? '▲ ' : ''}{findingName(finding.name)}</span>
    {#if !finding.proven}<span class="tag">unproven</span>{/if}
    {#if image !== undefined}<span class="tag">image {image}</span>{/if}
    <span class="value">{percent(finding.probability)}</span>
  </p>
  <div class="track" title="Flagged above {percent(finding.threshold)}">
    <div class="bar" style:width={along(finding.probability)}></div>
    <div class="point" style:left={along(finding.threshold)}></div>
  </div>
</li>

<style>
  li {
    --ink: #66717f;
    padding: 3px 0 6px;
  }

  .flagged {
    --ink: var(--text);
    font-weight: 600;
  }

  .flagged.proven {
    --ink: var(--warm);
    color: var(--warm);
  }

  p {
    display: flex;
    align-items: center;
    gap: 8px;
  }

  .value {
    margin-left: auto;
  }

  .track {
    position: relative;
    height: 3px;
    margin-top: 3px;
    background: var(--line);
  }

  .bar {
    height: 100%;
    background: var(--ink);
  }

  .point {
    position: absolute;
    top: -2px;
    width: 2px;
    height: 7px;
    background: var(--text);
  }
</style>
