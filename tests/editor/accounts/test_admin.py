from editor.admin.site import site


def test_every_list_and_add_page_opens(operator):
    assert operator.get("/admin/", follow=True).status_code == 200
    for model in site._registry:
        path = f"/admin/{model._meta.app_label}/{model._meta.model_name}/"
        assert [operator.get(page).status_code for page in (path, f"{path}?q=a", f"{path}add/")] == [200] * 3
