window.__ModuleLoader__.load({ id: 'sixgate', factory: () => ({ apply() {} }) })
