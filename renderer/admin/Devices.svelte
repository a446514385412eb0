<script lang="ts">
  import type { DeviceSettings } from '../../main/doctor/settings.ts';
  import { answer, api, messageOf } from '../api.ts';
  import { site } from '../site.svelte.ts';

  const DEVICES: Readonly<Record<DeviceSettings['screening'], string>> = {
    auto: 'Whichever is faster',
    gpu: 'The GPU',
    cpu: 'The CPU',
  };
  const PRECISIONS: Readonly<Record<DeviceSettings['precision'], string>> = {
    auto: '8 bits where checks allow',
    float32: 'Always float32',
  };
  const FIELDS = {
    screening: { label: 'Screen on', choices: DEVICES },
    training: { label: 'Train on', choices: DEVICES },
    precision: { label: 'Screen in', choices: PRECISIONS },
  };

  let devices = $state.raw<DeviceSettings>();
  let problem = $state<string>();

  const inUse = $derived(site.status?.device);
  const tell = (error: unknown): void => void (problem = messageOf(error));

  function read(): Promise<void> {
    return answer(api.settings.$get()).then((settings) => void (devices = settings.devices), tell);
  }

  $effect(() => {
    if (site.status) void read();
  });

  async function choose(work: string, device: string): Promise<void> {
    const json = {
      from: { devices },
      to: { devices: (devices = devices && { ...devices, [work]: device }) },
    };
    problem = undefined;
    await answer(api.settings.$patch({ json })).catch(tell);
    await read();
  }
</script>

<section>
  <h3>Devices</h3>
  <div class="row">
    {#each Object.entries(devices ?? {}) as [work, device] (work)}
      {const { label, choices } = $derived(FIELDS[work as keyof DeviceSettings])}
      <label class="field">
        {label}
        <select value={device} onchange={({ currentTarget }) => choose(work, currentTarget.value)}>
          {#each Object.entries(choices) as [value, words] (value)}<option {value}>{words}</option>{/each}
        </select>
      </label>
    {/each}
  </div>
  {#if problem}<p class="warm" role="alert">▲ {problem}</p>{/if}
  {#if inUse}
    <p class={{ warm: inUse.fellBack }}>
      Screening runs on {inUse.device === 'tensorflow' ? 'TensorFlow' : `the ${inUse.device.toUpperCase()}`}: {inUse.reason}.
      It is in {inUse.precision.precision === 'int8' ? '8 bits' : 'float32'}: {inUse.precision.reason}.
    </p>
  {/if}
  <p class="quiet small">
    Among several cards, the GPU is the one that the system ranks as high-performance. A --device or
    --precision given when Hilum is started goes before these.
  </p>
</section>
