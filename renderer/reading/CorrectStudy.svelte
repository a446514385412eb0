<script lang="ts">
  import type { Study } from '../../main/store/studies/study.ts';
  import { answer, api, messageOf } from '../api.ts';
  import Dialog from '../widgets/Dialog.svelte';
  import { studyDetails, studyTitle } from '../wording.ts';
  import { worklist } from '../worklist/worklist.svelte.ts';
  import { signing } from './signing.svelte.ts';

  const { study, onclose }: { study: Study; onclose: () => void } = $props();

  const route = api.studies[':id'];

  // Empty, so that nothing of the wrong patient's is carried over to the right one.
  const patient = $state({ family: '', given: '', patientId: '', issuer: '', birthDate: '' });
  let sex = $state<'' | 'F' | 'M' | 'O'>('');
  let reason = $state('');
  let problem = $state<string>();
  let sending = $state(false);

  const param = $derived({ id: study.id });

  const submit = (send: () => Promise<Study>) => async (event: SubmitEvent) => {
    event.preventDefault();
    sending = true;
    try {
      worklist.replace(await send());
      onclose();
    } catch (error) {
      [problem, sending] = [`Nothing was changed. ${messageOf(error)}`, false];
    }
  };

  const reassign = submit(async () => {
    const { family, given, ...rest } = patient;
    const patientName = [family.trim(), given.trim()].filter(Boolean).join('^');
    const moved = await answer(route.patient.$put({ param, json: { ...rest, sex, patientName } }));
    signing.moved(moved);
    return moved;
  });
  const reject = submit(() => answer(route.rejection.$put({ param, json: { reason } })));
  const restore = submit(() => answer(route.rejection.$delete({ param })));
  const reopen = submit(() => answer(route.marks.$post({ param, json: { kind: 'reopen' } })));
</script>

<Dialog title="Manage the study" {onclose}>
  <p>{[studyTitle(study), ...studyDetails(study), study.issuer].filter(Boolean).join(' · ')}</p>
  {#if study.rejection !== null}
    <form onsubmit={restore}>
      <h3>It was rejected: {study.rejection}</h3>
      <button disabled={sending}>Restore</button>
    </form>
  {:else}
    <form onsubmit={reassign} autocomplete="off" spellcheck="false">
      <h3>
        Move it to another patient <span class="quiet">
          The files stay as they came. A signed study reopens.
        </span>
      </h3>
      <label>Family name <input required maxlength="64" bind:value={patient.family} /></label>
      <label>Given name <input maxlength="64" bind:value={patient.given} /></label>
      <label>Patient ID <input required maxlength="64" bind:value={patient.patientId} /></label>
      <label>Issuer of the ID <input maxlength="64" bind:value={patient.issuer} /></label>
      <label>
        Sex
        <select bind:value={sex}>
          <option value="">–</option><option>F</option><option>M</option><option>O</option>
        </select>
      </label>
      <label>Born <input type="date" max="9999-12-31" bind:value={patient.birthDate} /></label>
      <button disabled={sending}>Reassign</button>
    </form>
    <form onsubmit={reject} autocomplete="off" spellcheck="false">
      <h3>Take it off the worklist <span class="quiet">Nothing is deleted, and it can be restored.</span></h3>
      <label class="long">Reason <input required maxlength="64" bind:value={reason} /></label>
      <button disabled={sending}>Reject</button>
    </form>
    {#if study.state === 'signed'}
      <form onsubmit={reopen}>
        <h3>Put it back among the unread <span class="quiet">Its signature no longer holds.</span></h3>
        <button disabled={sending}>Reopen</button>
      </form>
    {/if}
  {/if}
  {#if problem}<p class="warm" role="alert">▲ {problem}</p>{/if}
</Dialog>

<style>
  form {
    display: grid;
    grid-template-columns: repeat(4, 1fr);
    align-items: end;
    gap: 8px;
    padding-top: 12px;
    border-top: 1px solid var(--line);
  }

  h3 {
    grid-column: 1 / -1;
  }

  h3 span {
    margin-left: 6px;
    font-weight: 400;
  }

  label {
    display: grid;
    color: var(--quiet);
  }

  .long {
    grid-column: span 3;
  }

  input,
  select {
    height: 30px;
  }

  button {
    grid-column: 4;
  }
</style>
