from django.urls import path

from campaigns.views.prep import campaigns, history, parties, rows, sites, tables

campaign_urlpatterns = [
    path("prep/", campaigns.show_prep, name="prep"),
    path("prep/history/", history.show_history, name="prep_history"),
    path("prep/undo/", history.apply_history_step, {"is_undo": True}, name="prep_undo"),
    path("prep/redo/", history.apply_history_step, {"is_undo": False}, name="prep_redo"),
    path("edit/", campaigns.edit_campaign, name="edit_campaign"),
    path("edit/<slug:kind>/<slug:row_id>/", rows.edit_row, name="edit_row"),
    path("archive/", campaigns.archive_campaign, name="archive_campaign"),
    path("archive/<slug:kind>/<slug:row_id>/", rows.archive_row, name="archive_row"),
    path("new-party/", parties.edit_party, name="new_party"),
    path("party/<slug:party_id>/", parties.edit_party, name="party"),
    path("character/<slug:character_id>/", parties.show_character, name="character"),
    path("tags/", parties.show_suggested_tags, name="suggested_tags"),
    path("new-dungeon/", sites.add_site, {"kind": "dungeon"}, name="new_dungeon"),
    path("new-region/", sites.add_site, {"kind": "region"}, name="new_region"),
    path("new-delve/", sites.add_site, {"kind": "delve"}, name="new_delve"),
    path("site/<slug:site_id>/", sites.show_site, name="site"),
    path("site/<slug:site_id>/map/", sites.show_site_map, name="site_map"),
    path("site/<slug:site_id>/panel/", sites.show_site_panel, name="site_panel"),
    path("site/<slug:site_id>/edit/<str:operation_name>/", sites.run_site_operation, name="site_operation"),
    path("layer/<slug:layer_id>/", sites.redirect_to_layer, name="layer"),
    path("tables/", tables.list_tables, name="tables"),
    path("new-table/", tables.add_table, name="new_table"),
    path("table/<slug:table_id>/", tables.show_table, name="table"),
]

urlpatterns = [
    path("", campaigns.show_home, name="home"),
    path("new/", campaigns.add_campaign, name="new_campaign"),
    path("sample/", campaigns.add_sample_campaign, name="sample"),
]
