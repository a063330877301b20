// The advisor's settings card, on the bundle's page under Plugins. DSH serves this one file as it is.
window.__ModuleLoader__.load({
  id: 'sixgate',
  factory(require) {
    const TEXT = {
      title: ['Advisor', '顾问'],
      enabled: ['Review each turn', '审阅每一轮'],
      enabledHint: [
        'A second model reads each turn, with secrets hidden, and may leave the agent a note. /advisor switches one session.',
        '由第二个模型阅读每一轮对话（已隐去密钥），必要时给 Agent 留下建议。/advisor 可单独开关某个会话。',
      ],
      provider: ['Provider', '提供方'],
      model: ['Model', '模型'],
      choose: ['Fill in from a configured model…', '从已配置的模型中选择…'],
      minSeverity: ['Least severity to pass on', '最低传达级别'],
      minSeverityHint: [
        'A nit waits for the next step. A concern or a blocker can wake the agent.',
        '小建议留到下一步再传达；隐患和阻断问题可以唤醒 Agent。',
      ],
      nit: ['Nit', '小建议'],
      concern: ['Concern', '隐患'],
      blocker: ['Blocker', '阻断'],
      syncBacklog: ['Wait for the review', '等待审阅完成'],
      syncBacklogHint: ['Holds the end of a turn for 30 s at most.', '每轮结束时最多等待 30 秒。'],
      subagents: ['Review subagents too', '同时审阅子智能体'],
      subagentsHint: ['Each has a token budget of its own.', '每个子智能体有各自的 token 预算。'],
      immuneTurns: ['Cooldown, in turns', '冷却轮数'],
      immuneTurnsHint: ['After an interruption.', '打断之后暂不再打断。'],
      maxDeltaMessages: ['Messages per review', '每次审阅的消息数'],
      maxDeltaMessagesHint: ['The newest. 0 is no limit.', '取最新的消息；0 表示不限。'],
      maxSessionTokens: ['Tokens per session', '每个会话的 token 上限'],
      maxSessionTokensHint: ['Then it pauses. 0 is no limit.', '用完即暂停；0 表示不限。'],
      systemPrompt: ['Reviewer prompt', '审阅提示词'],
      systemPromptHint: ['Leave blank for the built-in prompt.', '留空则使用内置提示词。'],
      off: ['Off', '已关闭'],
      on: ['On', '已开启'],
      checking: ['Checking…', '检查中…'],
      no_provider: ['Held off until a provider and a model are set', '暂未运行：请设置提供方和模型'],
      no_model: ['Held off until a model is set', '暂未运行：请设置模型'],
      invalid_settings: ['Held off by a bad setting', '暂未运行：设置有误'],
      no_reviewer: ['Held off: no reviewer is enabled', '暂未运行：没有启用的审阅者'],
      unavailable: ['Held off: sixgate is not working', '暂未运行：sixgate 无法工作'],
      budget_spent: ['Paused in a session: its token budget is spent', '某个会话已暂停：token 预算已用完'],
      quota_exhausted: ['Out of quota in a session, until /advisor on', '某个会话额度已用尽，输入 /advisor on 恢复'],
      halted: ['Halted in a session, until /advisor on', '某个会话已停止，输入 /advisor on 恢复'],
      rate_limited: ['Rate-limited; it will resume by itself', '请求受限，稍后会自动恢复'],
      failing: ['Reviews are failing in a session', '某个会话的审阅失败'],
      overridden: ['Overridden', '已覆盖'],
      reset: ['Reset', '恢复默认'],
      notCount: ['Enter a whole number, 0 or more.', '请填写 0 或正整数。'],
      notLoaded: ['The advisor is not loaded.', '顾问未加载。'],
      readOnly: ['These settings are read-only here.', '此处的设置为只读。'],
      save: ['Save', '保存'],
      saving: ['Saving…', '保存中…'],
      saveFailed: ['DSH did not accept these values.', 'DSH 未接受这些值。'],
    }
    const NAMESPACE = 'sixgate.advisor'
    const DEFAULT_COUNTS = { immuneTurns: 3, maxDeltaMessages: 60, maxSessionTokens: 1000000 }
    const REFRESH_MS = 3000
    const STYLE = `
      .sixgate-card { color: var(--dsw-alias-label-primary); font-size: 13px; line-height: 1.5 }
      .sixgate-card h4 { margin: 0; font-size: 14px; font-weight: 500 }
      .sixgate-state { display: flex; align-items: center; gap: 6px; margin: 4px 0; overflow-wrap: anywhere }
      .sixgate-hint { margin: 0; font-size: 12px; color: var(--dsw-alias-label-tertiary); overflow-wrap: anywhere }
      .sixgate-row { display: flex; justify-content: space-between; align-items: center; gap: 6px 16px; padding: 12px 0 }
      .sixgate-row > :last-child { flex: none }
      .sixgate-label { font-weight: 500 }
      .sixgate-columns { display: grid; grid-template-columns: repeat(auto-fit, minmax(180px, 1fr)); gap: 0 16px }
      .sixgate-card select { margin-bottom: 12px }
      .sixgate-prompt { display: grid; gap: 6px; padding: 12px 0 }
      .sixgate-card select, .sixgate-card textarea { box-sizing: border-box; width: 100%; padding: 6px 12px;
        font: inherit; color: inherit; background: var(--dsw-alias-bg-layer-3); resize: vertical;
        border: .5px solid var(--dsw-alias-border-l4); border-radius: var(--dsw-radius-md) }`

    const asWritten = value => String(value ?? '')
    const setTo = value => ({ kind: 'set', value })
    const CLEAR = { kind: 'clear' }
    const textField = field => ({ field, format: asWritten, parse: text => (text.trim() ? setTo(text.trim()) : CLEAR) })
    const switchField = (field, isOn) => ({
      field,
      format: value => String(isOn(value)),
      parse: text => setTo(text === 'true'),
    })
    const countField = field => ({
      field,
      format: asWritten,
      parse: text => (/^\s*\d{1,15}\s*$/.test(text) ? setTo(Number(text)) : text.trim() ? undefined : CLEAR),
    })
    const FIELDS = [
      ...['provider', 'model', 'minSeverity', 'systemPrompt'].map(textField),
      ...['enabled', 'subagents'].map(field => switchField(field, value => value === true)),
      switchField('syncBacklog', value => Boolean(value) && value !== 'off'),
      ...Object.keys(DEFAULT_COUNTS).map(countField),
    ]

    function mount(ctx) {
      const { createElement: h, useEffect, useState, useSyncExternalStore } = require('react')
      const ui = require('@deepseek-ai/dsh-client-ui-primitives')
      const saved = ctx.configForms.get('advisor')
      const form = new ui.SettingsFormModel(saved, FIELDS)
      const staged = form.bind(() => form.shell())
      const { edit, resetField, save, discard } = form.actions()
      const useStore = store =>
        useSyncExternalStore(
          listener => store.subscribe(listener),
          () => store.getSnapshot(),
        )
      const hint = text => h('p', { className: 'sixgate-hint' }, text)

      /** Asking starts the bundle's Python, so nothing is asked while the advisor is off. */
      function State({ t }) {
        const settings = useStore(saved).value
        const [found, setFound] = useState({ state: 'checking' })
        useEffect(() => {
          if (!settings?.enabled) return setFound({ state: 'off' })
          const left = new AbortController()
          const ask = () =>
            fetch('api/sixgate.advisor', { signal: left.signal })
              .then(response => response.json())
              .then(hindrance => setFound(hindrance ?? { state: 'on' }))
              .catch(error => left.signal.aborted || setFound({ state: 'unavailable', reason: error.message }))
          const timer = setInterval(ask, REFRESH_MS)
          ask()
          return () => (clearInterval(timer), left.abort())
        }, [settings])
        const dot = { on: 'done', off: 'idle', checking: 'idle' }[found.state] ?? 'warning'
        return h(
          'div',
          { role: 'status', id: 'sixgate-state' },
          h('p', { className: 'sixgate-state' }, h(ui.StateDot, { state: dot }), t(found.state)),
          found.reason && !found.state.startsWith('no_') && hint(found.reason),
        )
      }

      function Models({ t, disabled }) {
        const [groups, setGroups] = useState([])
        useEffect(() => void ctx.remote.session.modelCatalog().then(({ value }) => setGroups(value?.groups ?? [])), [])
        const choose = ({ target }) => Object.entries(JSON.parse(target.value)).forEach(pair => edit(...pair))
        const options = group =>
          group.models.map(({ id, name }) =>
            h('option', { key: id, value: JSON.stringify({ provider: group.id, model: id }) }, name),
          )
        return h(
          'select',
          { 'aria-label': t('choose'), value: '', onChange: choose, disabled: disabled || !groups.length },
          h('option', { value: '' }, t('choose')),
          groups.map(group => h('optgroup', { key: group.id, label: group.name }, options(group))),
        )
      }

      function Card({ t }) {
        const state = useStore(staged)
        const disabled = !state.writable
        const shown = key => form.field(key).text
        const row = (key, control) =>
          h(
            'div',
            { className: 'sixgate-row' },
            h('div', null, h('div', { className: 'sixgate-label' }, t(key)), hint(t(`${key}Hint`))),
            control,
          )
        const toggle = key =>
          row(
            key,
            h(ui.Switch, {
              label: t(key),
              checked: shown(key) === 'true',
              disabled,
              onChange: on => edit(key, String(on)),
            }),
          )
        const input = key =>
          h(ui.SettingsValueField, {
            ...form.field(key),
            ...(key in DEFAULT_COUNTS
              ? { numeric: true, placeholder: String(DEFAULT_COUNTS[key]), hint: t(`${key}Hint`) }
              : { overridden: false }),
            id: `sixgate-${key}`,
            label: t(key),
            overriddenLabel: t('overridden'),
            resetLabel: t('reset'),
            invalidLabel: t('notCount'),
            disabled,
            onEdit: text => edit(key, text),
            onReset: () => resetField(key),
          })
        const columns = keys =>
          h(
            'div',
            { className: 'sixgate-columns' },
            keys.map(key => h('div', { key }, input(key))),
          )
        const severities = h(ui.SegmentedControl, {
          id: 'sixgate-minSeverity',
          label: t('minSeverity'),
          value: shown('minSeverity').toLowerCase() || 'nit',
          options: ['nit', 'concern', 'blocker'].map(value => ({ value, label: t(value) })),
          disabled,
          onChange: value => edit('minSeverity', value),
        })
        const prompt = h(
          'label',
          { className: 'sixgate-prompt' },
          h('span', { className: 'sixgate-label' }, t('systemPrompt')),
          h('textarea', {
            value: shown('systemPrompt'),
            placeholder: t('systemPromptHint'),
            rows: 3,
            disabled,
            onChange: ({ target }) => edit('systemPrompt', target.value),
          }),
        )
        const labels = {
          unavailable: t('notLoaded'),
          ...Object.fromEntries(['readOnly', 'save', 'saving', 'saveFailed'].map(key => [key, t(key)])),
        }
        return h(
          'div',
          { className: 'sixgate-card' },
          h('style', null, STYLE),
          h('h4', null, t('title')),
          h(State, { t }),
          h(
            ui.SettingsForm,
            { labels, state, onSave: save, onDiscard: discard },
            toggle('enabled'),
            columns(['provider', 'model']),
            h(Models, { t, disabled }),
            row('minSeverity', severities),
            toggle('syncBacklog'),
            toggle('subagents'),
            columns(Object.keys(DEFAULT_COUNTS)),
            prompt,
          ),
        )
      }

      const inLanguage = column => Object.fromEntries(Object.entries(TEXT).map(([key, texts]) => [key, texts[column]]))
      const slot = { name: 'plugins.bundle.config', key: 'sixgate', locale: NAMESPACE }
      ctx.effect(() => () => form.dispose())
      ctx.effect(() => ctx.locale.register(NAMESPACE, { en: inLanguage(0), zh: inLanguage(1) }))
      ctx.effect(() => ctx.slots.inject(slot.name, () => ctx.slots.register(slot, Card)))
    }

    // A client half that fails takes the whole UI with it. On a DSH without these, there is only no card.
    return { apply: ctx => void ctx.inject(['slots', 'locale', 'configForms', 'remote', 'remote.session'], mount) }
  },
})
